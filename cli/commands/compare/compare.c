/* sortlab compare: measures or loads comparisons, then prints, saves and plots them. */
#include "cli/commands/arguments/records.h"
#include "cli/commands/commands.h"
#include "cli/commands/compare/json_file.h"
#include "cli/commands/compare/run_cases.h"
#include "cli/framework/messages.h"
#include "cli/framework/output.h"
#include "cli/render/compare_figures.h"
#include "cli/render/compare_tables.h"
#include "cli/render/plot.h"
#include "cli/render/table.h"
#include "compare/harness/comparison.h"
#include "io/file_types.h"

static const char HELP[] =
    "Time sorters on this machine, check every output, and say which is best.\v"
    "particles are records with a small integer key, numbers are one long array, and rows are many "
    "short arrays. "
    "A LIST has commas, and every combination of the lists is run.\n\n"
    "Exit status: 1 if a sorter's output was wrong.\n\n"
    "Examples:\n"
    "  sortlab compare particles --only copy,sortlab,tpt3,cub-radix\n"
    "  sortlab compare particles --input bank.npy --key material\n"
    "  sortlab compare numbers --count 1e4,1e5,1e6 --plot numbers.svg\n"
    "  sortlab compare rows -n 8,32,128 -w 4,2^32 --plot rows.svg";

int cli_execute_compare(int argc, char **argv) {
    cli_compare_options compare_options = {.device = DEVICE_ANY, .seed = 1};
    const char *plot_path = NULL, *load_path = NULL, *save_path = NULL;
    int format = FORMAT_TABLE;
    const cli_option options[] = {
        {"count", "LIST", "Records or values (default: 2e7 particles, 2e6 numbers, 2^24 in rows)",
         .text = &compare_options.counts},
        {"record-size", "LIST", "Bytes in a particle (default 56)",
         .text = &compare_options.record_sizes},
        {"keys", "LIST", "How many different keys (default: 5 for particles, all for rows)", 'w',
         .text = &compare_options.key_counts},
        {"distribution", "LIST",
         "uniform (default), skewed, equal, sorted, nearly-sorted, reversed or misleading",
         .text = &compare_options.distributions},
        {"type", "LIST",
         "Of numbers: double, float, long (default: all). Of rows: int32 (default), int64",
         .text = &compare_options.types},
        {"wires", "LIST", "Values in a row (default: the file's, or 16)", 'n',
         .text = &compare_options.row_lengths},
        {"network", "NETWORK", "For rows: a name, a schedule or a file (default batcher)",
         .text = &compare_options.network},
        {"payload", NULL, "In rows, each value carries a payload of its size",
         .flag = &compare_options.has_payload},
        {"input", "FILE", "Your own particles, .npy or raw; see --key",
         .text = &compare_options.input_path},
        cli_make_key_option(&compare_options.key),
        {"only", "LIST", "Sorters by name or section, or 'paper' for the paper's",
         .text = &compare_options.sorter_filter},
        {"bins", "LIST", "The paper's Nbin (default: its best for each sorter)",
         .text = &compare_options.bin_counts},
        {"streams", "N", "CUDA streams of section 4.15 (default 16)",
         .count = &compare_options.stream_count, .min_count = 1, .max_count = 1024},
        {"runs", "N", "Timed runs of each sorter (default: 3 to 25 by its speed; 10 for numbers)",
         .count = &compare_options.run_count, .min_count = 1, .max_count = SL_MAX_RUNS},
        {"seconds", "S",
         "Skip a sorter whose runs would take longer (default: 12 for particles, else 30)",
         .positive_number = &compare_options.time_limit_seconds},
        {"transfers", NULL, "Time the GPU with the copies from and to the host",
         .flag = &compare_options.includes_transfers},
        {"save", "FILE", "Also save the results as JSON", .text = &save_path},
        {"from", "FILE", "Print or draw saved JSON instead of measuring", .text = &load_path},
        cli_make_descending_option(&compare_options.descending),
        cli_make_device_option(&compare_options.device),
        cli_make_seed_option(&compare_options.seed),
        cli_make_format_option(&format),
        cli_make_plot_option(&plot_path),
        {0}};
    const cli_string_list operands =
        cli_parse_arguments(argc, argv, "particles|numbers|rows\n--from FILE", HELP, options);
    if (load_path)
        cli_allow_only_options("from,save,format,plot,threads", "--from, which measures nothing");
    if (operands.count > 1 || (operands.count == 0 && !load_path))
        cli_fail("compare needs one workload: particles, numbers or rows");
    compare_options.workload = operands.items[0];
    cli_plot_check_path(plot_path);
    cli_output_check(save_path, load_path);
    if (save_path)
        cli_check_status(sl_check_extension(save_path, "json", &cli_error));

    json_t *comparisons =
        load_path ? cli_load_comparisons(load_path) : cli_run_comparisons(&compare_options);
    if (format == FORMAT_JSON)
        cli_save_comparisons(comparisons, stdout);
    else
        cli_print_comparisons(comparisons, format, stdout);
    if (save_path) {
        cli_save_comparisons(comparisons, cli_output_open(save_path));
        cli_output_commit();
    }
    const bool has_verification_error = cli_report_verification_errors(comparisons);
    const bool is_plot_ok = !plot_path || cli_plot_comparisons(comparisons, plot_path);
    json_decref(comparisons);
    return has_verification_error ? cli_set_negative_result()
           : is_plot_ok           ? CLI_EXIT_SUCCESS
                                  : CLI_EXIT_ERROR;
}
