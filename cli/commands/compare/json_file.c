/* Reads and writes the JSON files of --from and --save. */
#include "cli/commands/compare/json_file.h"

#include "cli/framework/messages.h"
#include "cli/framework/paths.h"
#include "cli/render/table.h"
#include "compare/report/results.h"
#include "io/input_file.h"

json_t *cli_load_comparisons(const char *path) {
    cli_declare_input(path);
    sl_input_file file;
    cli_check_status(sl_map_input(&file, path, &cli_error));
    json_t *comparisons = NULL;
    if (sl_parse_comparisons(&comparisons, file.bytes, file.size, &cli_error) != SORTLAB_OK)
        cli_fail("%s: %s", path, cli_error.message);
    sl_close_input(&file);
    return comparisons;
}

void cli_save_comparisons(json_t *comparisons, FILE *stream) {
    cli_print_json(json_incref(json_array_size(comparisons) == 1 ? json_array_get(comparisons, 0)
                                                                 : comparisons),
                   stream);
}
