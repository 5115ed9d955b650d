/* Installs the process-wide handlers, and the allocators of GMP and Jansson. */
#include "cli/framework/startup.h"

#include "cli/framework/memory_check.h"
#include "cli/framework/messages.h"
#include "cli/framework/output.h"
#include "support/isa.h"

#include <gmp.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

static void *allocate_memory(size_t size) {
    return cli_check_allocation(malloc(size));
}

static void *allocate_json(size_t size) {
    cli_check_available_memory(size);
    return allocate_memory(size);
}

static void *reallocate_memory(void *memory, size_t old_size, size_t size) {
    (void)old_size;
    return cli_check_allocation(realloc(memory, size));
}

void cli_init_program(void) {
    cli_output_install_handlers();
    json_set_alloc_funcs(allocate_json, free);
    mp_set_memory_functions(allocate_memory, reallocate_memory, NULL);
    cli_check_status(sl_validate_isa_environment(&cli_error));
}

int cli_run_command(const char *program, int (*execute_command)(int argc, char **argv), int argc,
                    char **argv) {
    static char full_name[32]; /* argp names the program after argv[0]. */
    snprintf(full_name, sizeof full_name, "%s %s", program, argv[1]);
    argv[1] = full_name;
    const int status = execute_command(argc - 1, argv + 1);
    cli_flush_stdout(); /* Before a library's exit handler flushes and the errno is lost. */
    return status;
}
