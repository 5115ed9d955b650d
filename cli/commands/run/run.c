/* sortlab run: applies a network to each row of a matrix file. */
#include "cli/commands/arguments/matrix.h"
#include "cli/commands/commands.h"
#include "cli/commands/run/executor.h"
#include "cli/framework/messages.h"
#include "cli/framework/output.h"
#include "cli/framework/progress.h"
#include "support/arithmetic.h"
#include "support/memory.h"
#include "support/value_types.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Apply a network to every row of a .npy array or a text file, and write the rows in the "
    "input's format, or in the format of OUTPUT's extension: .npy, .csv, .tsv or .txt.\v"
    "OUTPUT may be INPUT. - is standard input or output, and text goes there by default. In text, "
    "an empty cell, NA or nan is a missing value and sorts last; titles, comments, a header and an "
    "index column are preserved.\n\n"
    "Examples:\n"
    "  sortlab run batcher rows.npy sorted.npy\n"
    "  echo 3 1 4 2 | sortlab run ring - --steps steps.txt";

/* On the CPU a chunk is written while it is still in the cache. */
enum { CPU_CHUNK_BYTES = 4 << 20, GPU_CHUNK_BYTES = 64 << 20, ROWS_PER_THREAD = 64 };

enum { OUTPUT_VALUES, OUTPUT_STEPS, OUTPUT_ARGSORT, OUTPUT_PAYLOAD, OUTPUT_COUNT };

typedef struct run_job {
    sl_matrix matrices[OUTPUT_COUNT]; /* Inputs for VALUES and PAYLOAD; otherwise only layouts. */
    sl_matrix_writer writers[OUTPUT_COUNT];
    const char *output_paths[OUTPUT_COUNT]; /* NULL if not requested. */
    cli_executor executor;
} run_job;

static sl_matrix_writer *open_output(run_job *job, int output_index) {
    sl_matrix_writer *writer = &job->writers[output_index];
    cli_check_status(sl_write_matrix_header(
        writer, cli_output_open(job->output_paths[output_index]), &cli_error));
    return writer;
}

static void write_output(run_job *job, int output_index, const void *values) {
    if (job->output_paths[output_index])
        cli_check_status(sl_write_matrix_rows(open_output(job, output_index), values,
                                              job->matrices[output_index].row_count, &cli_error));
}

static void process_rows_in_chunks(run_job *job) {
    const sl_matrix *input = &job->matrices[OUTPUT_VALUES];
    const size_t row_bytes = input->column_count * sl_get_value_traits(input->type).size;
    const size_t chunk_bytes = job->executor.cpu_plan ? CPU_CHUNK_BYTES : GPU_CHUNK_BYTES;
    const uint64_t rows_per_chunk =
        sl_min(input->row_count, sl_round_up(sl_divide_up(chunk_bytes, row_bytes),
                                             job->executor.cpu_plan ? ROWS_PER_THREAD : 1));
    void *sorted = cli_check_allocation(sl_allocate_array(rows_per_chunk, row_bytes));
    sl_matrix_writer *writer = open_output(job, OUTPUT_VALUES);
    const sortlab_progress progress = cli_progress_begin("%" PRIu64 " rows", input->row_count);
    for (uint64_t row = 0; row < input->row_count && !ferror(writer->stream);
         row += rows_per_chunk) {
        const uint64_t row_count = sl_min(rows_per_chunk, input->row_count - row);
        cli_executor_run(&job->executor,
                         &(sortlab_rows){.count = row_count,
                                         .in = (const char *)input->values + row * row_bytes,
                                         .out = sorted});
        cli_check_status(sl_write_matrix_rows(writer, sorted, row_count, &cli_error));
        if (progress.report && writer->stream != stdout)
            progress.report(progress.context, (double)(row + row_count) / (double)input->row_count);
    }
    cli_progress_end();
    free(sorted);
}

static void write_step_counts(run_job *job, const uint32_t *step_counts) {
    const uint64_t row_count = job->matrices[OUTPUT_VALUES].row_count;
    int64_t *output_counts =
        cli_check_allocation(sl_allocate_array(row_count, sizeof *output_counts));
    uint64_t total_steps = 0, max_steps = 0, unsorted_count = 0;
    for (uint64_t row = 0; row < row_count; row++) {
        const bool is_never_sorted = step_counts[row] == SORTLAB_NEVER;
        output_counts[row] = is_never_sorted ? -1 : (int64_t)step_counts[row];
        unsorted_count += is_never_sorted;
        total_steps += is_never_sorted ? 0 : step_counts[row];
        max_steps = sl_max(max_steps, is_never_sorted ? 0 : step_counts[row]);
    }
    write_output(job, OUTPUT_STEPS, output_counts);
    free(output_counts);
    if (unsorted_count < row_count)
        cli_print_note("%" PRIu64 " rows took %.4f steps on average, and %" PRIu64 " at most",
                       row_count - unsorted_count,
                       (double)total_steps / (double)(row_count - unsorted_count), max_steps);
    if (unsorted_count)
        cli_print_note("%" PRIu64 " rows remain unsorted; their step count is -1", unsorted_count);
}

static void process_all_rows(run_job *job) {
    const sl_matrix *input = &job->matrices[OUTPUT_VALUES];
    const sortlab_rows_spec spec = job->executor.spec;
    const size_t value_count = input->row_count * input->column_count;
    const size_t value_bytes = value_count * sl_get_value_traits(input->type).size;
    const size_t step_bytes =
        spec.counts_steps ? input->row_count * (sizeof(uint32_t) + sizeof(int64_t)) : 0;
    cli_check_status(
        sl_check_memory((double)(value_bytes + value_count * spec.payload_size + step_bytes),
                        "the results", "", &cli_error));
    const sortlab_rows rows = {
        input->row_count,
        input->values,
        cli_check_allocation(sl_allocate_array(value_bytes, 1)),
        job->matrices[OUTPUT_PAYLOAD].values,
        spec.payload_size ? cli_check_allocation(sl_allocate_array(value_count, spec.payload_size))
                          : NULL,
        spec.counts_steps
            ? cli_check_allocation(sl_allocate_array(input->row_count, sizeof(uint32_t)))
            : NULL};
    if (rows.count)
        cli_executor_run(&job->executor, &rows);
    if (spec.counts_steps)
        write_step_counts(job, rows.steps);
    write_output(job, OUTPUT_ARGSORT, rows.payload_out);
    write_output(job, OUTPUT_PAYLOAD, rows.payload_out);
    write_output(job, OUTPUT_VALUES, rows.out);
    free(rows.out);
    free(rows.payload_out);
    free(rows.steps);
}

static void check_output_paths(const run_job *job, const char *input_path,
                               const char *payload_path) {
    if (!payload_path != !job->output_paths[OUTPUT_PAYLOAD])
        cli_fail("--payload and --payload-output must be given together");
    if (payload_path && job->output_paths[OUTPUT_ARGSORT])
        cli_fail("give --payload or --argsort, not both");
    const char *const replaceable_inputs[OUTPUT_COUNT] = {
        [OUTPUT_VALUES] = input_path, [OUTPUT_PAYLOAD] = payload_path};
    for (int output_index = 0; output_index < OUTPUT_COUNT; output_index++)
        cli_output_check(job->output_paths[output_index], replaceable_inputs[output_index]);
}

static void plan_outputs(run_job *job) {
    job->matrices[OUTPUT_STEPS] = sl_describe_integer_output(&job->matrices[OUTPUT_VALUES], true);
    job->matrices[OUTPUT_ARGSORT] =
        sl_describe_integer_output(&job->matrices[OUTPUT_VALUES], false);
    for (int output_index = 0; output_index < OUTPUT_COUNT; output_index++)
        if (job->output_paths[output_index])
            cli_check_status(sl_plan_matrix_output(&job->writers[output_index],
                                                   &job->matrices[output_index],
                                                   job->output_paths[output_index], &cli_error));
}

int cli_execute_run(int argc, char **argv) {
    static const char *const decimal_mark_names[] = {"auto", "point", "comma", NULL};
    run_job job = {0};
    cli_network_settings settings = {0};
    int device = DEVICE_CPU, type = -1, decimal_mark = SL_DETECT_DECIMAL_MARK;
    bool has_header = false, lacks_header = false, has_index = false, lacks_index = false;
    const char *payload_path = NULL;
    uint64_t wire_count = 0;
    const cli_option options[] = {
        {"steps", "FILE", "Also write each row's step count, or -1, as .npy or text",
         .text = &job.output_paths[OUTPUT_STEPS]},
        {"argsort", "FILE", "Also write each output value's index in its input row",
         .text = &job.output_paths[OUTPUT_ARGSORT]},
        {"payload", "FILE", "A matrix of the same shape, to permute with the values",
         .text = &payload_path},
        {"payload-output", "FILE", "Output file for the permuted payload",
         .text = &job.output_paths[OUTPUT_PAYLOAD]},
        {"type", "TYPE", "For text: int8 to uint64, float or double (default: int64 or double)",
         .choice = &type, .choices = sl_value_type_names},
        {"header", NULL, "For text: the first row names the columns", .flag = &has_header},
        {"no-header", NULL, "For text: the first row is data", .flag = &lacks_header},
        {"index", NULL, "For text: the first column labels the rows", .flag = &has_index},
        {"no-index", NULL, "For text: the first column is data", .flag = &lacks_index},
        {"decimal", "MARK", "For text: auto (default), point or comma", .choice = &decimal_mark,
         .choices = decimal_mark_names},
        cli_make_device_option(&device),
        cli_make_descending_option(&settings.descending),
        cli_make_jump_option(&settings),
        cli_make_repeat_option(&settings),
        cli_make_wire_count_option(&wire_count),
        {0}};
    const cli_string_list operands = cli_parse_arguments(argc, argv, "NETWORK INPUT [OUTPUT]",
                                                         cli_append_network_help(HELP), options);
    if (operands.count < 2 || operands.count > 3)
        cli_fail("run needs a network and files, as in: sortlab run batcher rows.npy sorted.npy");
    job.output_paths[OUTPUT_VALUES] = operands.count == 3 ? operands.items[2] : "-";
    check_output_paths(&job, operands.items[1], payload_path);

    sl_text_options text_options = {type >= 0,
                                    (sortlab_value_type)type,
                                    cli_resolve_presence("header", has_header, lacks_header),
                                    cli_resolve_presence("index", has_index, lacks_index),
                                    (sl_decimal_mark)decimal_mark,
                                    wire_count};
    sl_matrix *input = &job.matrices[OUTPUT_VALUES], *payload = &job.matrices[OUTPUT_PAYLOAD];
    *input = cli_read_matrix(operands.items[1], text_options);
    if (input->npy_header && operands.count == 2)
        cli_fail("a .npy input needs an output file");
    cli_check_row_length(wire_count, input->column_count);
    sortlab_rows_spec spec = {input->type, job.output_paths[OUTPUT_ARGSORT] ? sizeof(int64_t) : 0,
                              job.output_paths[OUTPUT_STEPS] != NULL};
    if (payload_path) {
        text_options.has_type = false;
        text_options.min_column_count = input->column_count;
        *payload = cli_read_matrix(payload_path, text_options);
        cli_check_status(sl_check_same_shape(payload, input, &cli_error));
        spec.payload_size = sl_get_value_traits(payload->type).size;
    }
    if (!input->text.rows && !payload->text.rows)
        cli_reject_options("header,no-header,index,no-index,decimal", "a .npy input");
    plan_outputs(&job);

    job.executor =
        cli_executor_open(operands.items[0], &settings, input->column_count, spec, device);
    if (spec.payload_size || spec.counts_steps || input->is_fortran_order)
        process_all_rows(&job);
    else
        process_rows_in_chunks(&job);
    cli_output_flush();
    cli_check_status(sl_check_input_unchanged(&input->file, &cli_error));
    cli_check_status(sl_check_input_unchanged(&payload->file, &cli_error));
    cli_output_commit();
    cli_executor_close(&job.executor);
    sl_close_matrix(input);
    sl_close_matrix(payload);
    return CLI_EXIT_SUCCESS;
}
