/* The row workload's input generator and sorter table. */
#include "compare/rows/rows.h"

#include "sortlab/network.h"

#define SL_SORTER SL_DECLARE_SORTER
#include "compare/rows/sorters.def"
#undef SL_SORTER

const sl_sorter sl_row_sorters[] = {
#define SL_SORTER SL_LIST_SORTER
#include "compare/rows/sorters.def" // NOLINT(readability-duplicate-include)
    {0}};

const char *const sl_row_type_names[] = {"int32", "int64", NULL};

static void generate_rows(const sl_workload *workload, uint64_t variant, uint64_t start,
                          uint64_t end) {
    const size_t value_size = workload->layout.size;
    for (uint64_t i = start; i < end; i++) {
        const uint64_t value =
            (uint64_t)workload->range.min +
            sl_generate_bucket_index(workload, variant, workload->layout.bucket_map.last_index + 1,
                                     i);
        memcpy(workload->input + i * value_size, &value, value_size);
    }
}

void sl_init_row_workload(sl_workload *workload, sl_row_type type, uint64_t alphabet_size,
                          const sortlab_network *network) {
    workload->key_type = type == SL_INT64_ROWS ? SORTLAB_KEY_I64 : SORTLAB_KEY_I32;
    workload->range = sl_get_full_key_range(workload->key_type);
    if (alphabet_size && alphabet_size - 1 <= (uint64_t)workload->range.max)
        workload->range = (sortlab_key_range){0, (int64_t)alphabet_size - 1};
    workload->layout = (sl_record_layout){
        .size = sl_get_key_size(workload->key_type),
        .bucket_map = sl_create_bucket_map(workload->key_type, workload->range, false),
        .row_length = network->wires};
    workload->count -= workload->count % network->wires;
    workload->network = network;
    workload->generate_records = generate_rows;
}
