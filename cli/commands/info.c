/* sortlab info: prints the hardware, the build features and the limits. */
#include "cli/commands/commands.h"
#include "cli/framework/messages.h"
#include "cli/framework/options.h"
#include "cli/render/properties.h"
#include "cli/render/table.h"
#include "compare/harness/workload.h"
#include "compare/numbers/numbers.h"
#include "compare/particles/particles.h"
#include "compare/report/machine.h"
#include "sortlab/read.h"
#include "sortlab/rows_gpu.h"
#include "sortlab/search.h"
#include "sortlab/write.h"
#include "support/memory.h"

static const char HELP[] = "Describe this machine, this build, and the limits of each command.\v"
                           "Example:\n"
                           "  sortlab info --format json";

static const struct {
    const char *name;
    uint64_t value;
} limits[] = {
    {"most_wires", SORTLAB_MOST_WIRES},
    {"most_layers", SORTLAB_MOST_LAYERS},
    {"most_comparators", SORTLAB_MOST_COMPARATORS},
    {"largest_network_file_bytes", SORTLAB_MOST_FILE_BYTES},
    {"most_letters", SORTLAB_MOST_LETTERS},
    {"most_steps_counted", SORTLAB_MOST_STEPS},
    {"most_days_of_counting", SORTLAB_MOST_DAYS},
    {"most_wires_sampled", SORTLAB_MOST_SAMPLED_WIRES},
    {"most_wires_searched", SORTLAB_MOST_SEARCH_WIRES},
    {"longest_period_searched", SORTLAB_MOST_SEARCH_PERIOD},
    {"most_values_traced", CLI_MAX_TRACED_VALUES},
    {"most_wires_drawn", SORTLAB_MAX_DRAWN_WIRES},
    {"longest_gpu_row_with_payload", SORTLAB_MOST_GPU_ROW_WIRES},
    {"longest_gpu_bitonic_row", SORTLAB_MOST_BITONIC_VALUES},
    {"most_records_sorted", SORTLAB_MAX_RECORDS},
    {"largest_record_bytes", SORTLAB_MAX_RECORD_SIZE},
    {"most_bucket_offsets", SORTLAB_MAX_BUCKETS},
    {"most_records_compared", SL_MAX_COMPARED_RECORDS},
};

/* Lists the optional sorters' libraries under built_with or built_without. */
static void add_library_versions(json_t *properties) {
    const sl_sorter *const sorter_tables[] = {sl_particle_sorters, sl_number_sorters};
    char library_lists[2][1024] = {"", ""};
    for (size_t i = 0; i < SL_LENGTH(sorter_tables); i++)
        for (const sl_sorter *sorter = sorter_tables[i]; sorter->name; sorter++) {
            const char *library = sorter->ops ? sorter->ops->version : sorter->build_dependency;
            char *list = library_lists[!sorter->ops];
            if (library && !strstr(list, library))
                snprintf(list + strlen(list), sizeof *library_lists - strlen(list), "%s%s",
                         *list ? ", " : "", library);
        }
    json_object_set_new(properties, "built_with", json_string(library_lists[0]));
    if (*library_lists[1])
        json_object_set_new(properties, "built_without", json_string(library_lists[1]));
}

int cli_execute_info(int argc, char **argv) {
    int format = FORMAT_TABLE;
    const cli_option options[] = {cli_make_format_option(&format), {0}};
    if (cli_parse_arguments(argc, argv, NULL, HELP, options).count)
        cli_fail("info takes no operands");
    json_t *properties = sl_describe_machine(true);
    const uint64_t available_bytes = sl_get_available_memory();
    const bool is_available_memory_known = available_bytes < sl_get_installed_memory();
    json_object_set_new(properties, "free_memory_bytes",
                        is_available_memory_known ? json_integer((json_int_t)available_bytes)
                                                  : json_null());
    add_library_versions(properties);
    for (size_t i = 0; i < SL_LENGTH(limits); i++)
        json_object_set_new(properties, limits[i].name, json_integer((json_int_t)limits[i].value));
    if (format == FORMAT_JSON)
        cli_print_json(json_incref(properties), stdout);
    else
        cli_print_properties(properties, format, stdout);
    json_decref(properties);
    return CLI_EXIT_SUCCESS;
}
