/* sortlab sort: sorts a record file by an integer key, on the CPU or the GPU. */
#include "cli/commands/arguments/records.h"
#include "cli/commands/commands.h"
#include "cli/commands/sort/buckets.h"
#include "cli/framework/messages.h"
#include "cli/framework/output.h"
#include "cli/render/table.h"
#include "gpu/runtime/device.h"
#include "io/file_types.h"
#include "sortlab/counting.h"
#include "sortlab/counting_gpu.h"
#include "support/bucket_map.h"
#include "support/memory.h"

#include <stdlib.h>

static const char HELP[] =
    "Sort a .npy or raw file of records by an integer key, stably, and print the buckets.\v"
    "OUTPUT may be INPUT, or - for standard output, which suppresses the bucket report.\n\n"
    "Examples:\n"
    "  sortlab sort in.npy out.npy --key ir\n"
    "  sortlab sort in.bin out.bin --record-size 56 --key i32@0";

static void *create_device_buffer(const void *host_data, size_t size) {
    void *device_data = NULL;
    cli_check_status(sl_gpu_allocate(&device_data, size, &cli_error));
    if (host_data)
        cli_check_status(sl_gpu_copy(device_data, host_data, size, &cli_error));
    return device_data;
}

static void sort_on_gpu(const sortlab_sort_spec *host_spec, const void *records, void *sorted) {
    const size_t bytes = host_spec->count * host_spec->record_size,
                 key_bytes = host_spec->count * sl_get_key_size(host_spec->key_type);
    void *in = create_device_buffer(records, bytes), *out = create_device_buffer(NULL, bytes);
    sortlab_sort_spec spec = *host_spec;
    spec.keys = host_spec->keys ? create_device_buffer(host_spec->keys, key_bytes) : NULL;
    spec.sorted_keys = host_spec->keys ? create_device_buffer(NULL, key_bytes) : NULL;
    cli_check_status(sortlab_gpu_sort(&spec, in, out, NULL, &cli_error));
    cli_check_status(sl_gpu_copy(sorted, out, bytes, &cli_error));
    if (host_spec->keys)
        cli_check_status(
            sl_gpu_copy(host_spec->sorted_keys, spec.sorted_keys, key_bytes, &cli_error));
    void *const buffers[] = {in, out, (void *)spec.keys, spec.sorted_keys};
    for (size_t i = 0; i < SL_LENGTH(buffers); i++)
        sl_gpu_free(buffers[i]);
}

/* Sets spec->range and returns the scratch size in bytes. The key range determines whether the
 * scratch must hold a copy of the records. */
static size_t plan_cpu_sort(sortlab_sort_spec *spec, const void *records,
                            sortlab_key_range *range) {
    size_t scratch_bytes = 0;
    cli_check_status(sortlab_find_range(spec, records, range, &cli_error));
    spec->range = range;
    cli_check_status(sortlab_scratch_size(spec, SORTLAB_SORT, &scratch_bytes, &cli_error));
    return scratch_bytes;
}

int cli_execute_sort(int argc, char **argv) {
    const char *key = NULL;
    uint64_t record_size = 0;
    int format = FORMAT_TABLE, device = DEVICE_CPU;
    bool descending = false, unstable = false;
    const cli_option options[] = {
        cli_make_key_option(&key),
        {"record-size", "BYTES", "The size of a raw file's records", .count = &record_size,
         .min_count = 1, .max_count = SORTLAB_MAX_RECORD_SIZE},
        {"unstable", NULL, "Let records with equal keys change order", .flag = &unstable},
        cli_make_descending_option(&descending),
        cli_make_device_option(&device),
        cli_make_format_option(&format),
        {0}};
    const cli_string_list operands = cli_parse_arguments(argc, argv, "INPUT OUTPUT", HELP, options);
    if (operands.count != 2)
        cli_fail("sort needs an input and an output file, as in: sortlab sort in.npy out.npy");

    const char *input_path = operands.items[0], *output_path = operands.items[1];
    cli_output_check(output_path, input_path);
    sl_record_file input = cli_open_records(input_path, (sl_record_options){key, record_size});
    if (!sl_has_same_extension(input_path, output_path))
        cli_check_status(
            sl_check_extension(output_path, input.header_size ? "npy" : "raw", &cli_error));
    sortlab_sort_spec spec = input.spec;
    const size_t bytes = spec.count * spec.record_size, key_size = sl_get_key_size(spec.key_type);
    spec.descending = descending;
    spec.unstable = unstable;
    sortlab_key_range range;
    const size_t key_bytes = spec.keys ? spec.count * key_size : 0;
    spec.sorted_keys = spec.keys ? cli_check_allocation(sl_allocate_array(key_bytes, 1)) : NULL;
    const size_t scratch_bytes =
        device == DEVICE_GPU ? 0 : plan_cpu_sort(&spec, input.records, &range);
    cli_check_status(
        sl_check_memory((double)(bytes + key_bytes + scratch_bytes), "the sort", "", &cli_error));
    char *sorted = cli_check_allocation(sl_allocate_array(bytes, 1));
    if (device == DEVICE_GPU)
        sort_on_gpu(&spec, input.records, sorted);
    else
        cli_check_status(sortlab_sort(&spec, input.records, sorted, &cli_error));

    const bool is_stdout = cli_is_standard_output(output_path);
    if (is_stdout) { /* Check first: data written to a pipe cannot be rolled back. */
        cli_check_status(sl_check_input_unchanged(&input.file, &cli_error));
        cli_warn_unused_option("format", "the records go to standard output");
    }
    FILE *output = cli_output_open(output_path);
    fwrite(input.file.bytes, 1, input.header_size, output);
    fwrite(sorted, 1, bytes, output);
    cli_output_flush();
    if (!is_stdout) {
        cli_check_status(sl_check_input_unchanged(&input.file, &cli_error));
        cli_print_buckets(&spec, sorted, format);
    }
    cli_output_commit();
    free(spec.sorted_keys);
    free(sorted);
    sl_close_records(&input);
    return CLI_EXIT_SUCCESS;
}
