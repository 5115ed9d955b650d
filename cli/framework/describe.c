/* Extracts a command's usage, help text and option table. */
#include "cli/framework/describe.h"

#include "cli/framework/messages.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* The option table is local to the command's function, so a child process executes the command
 * until cli_parse_arguments calls the hook and exits. */
void cli_describe_command(const cli_command *command, cli_describe_callback *callback) {
    fflush(stdout);
    const pid_t child_pid = fork();
    if (child_pid == 0) {
        cli_describe_hook = callback;
        exit(command->execute(1, (char *[]){(char *)command->name, NULL}));
    }
    int status = 0;
    if (child_pid < 0 || waitpid(child_pid, &status, 0) != child_pid || status != 0)
        cli_fail("cannot describe the command %s", command->name);
}
