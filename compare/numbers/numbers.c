/* The number workload's input generator and sorter table. */
#include "compare/numbers/numbers.h"

#define SL_SORTER SL_DECLARE_SORTER
#include "compare/numbers/sorters.def"
#undef SL_SORTER

const sl_sorter sl_number_sorters[] = {
#define SL_SORTER SL_LIST_SORTER
#include "compare/numbers/sorters.def" // NOLINT(readability-duplicate-include)
    {0}};

const char *const sl_number_type_names[] = {"double", "float", "long", NULL};

static void generate_numbers(const sl_workload *workload, uint64_t variant, uint64_t start,
                             uint64_t end) {
    for (uint64_t i = start; i < end; i++) {
        const int64_t value =
            (int64_t)(sl_generate_bucket_index(workload, variant, 0, i) ^ UINT64_C(1) << 63);
        if (!workload->layout.is_floating_point)
            ((int64_t *)workload->input)[i] = value;
        else if (workload->layout.size == sizeof(double))
            ((double *)workload->input)[i] = (double)value * 0x1p-63;
        else
            ((float *)workload->input)[i] = (float)value * 0x1p-63F;
    }
}

void sl_init_number_workload(sl_workload *workload, sl_number_type type) {
    static const sortlab_key_type key_types[] = {SORTLAB_KEY_U64, SORTLAB_KEY_U32, SORTLAB_KEY_I64};
    workload->key_type = key_types[type];
    workload->range = sl_get_full_key_range(workload->key_type);
    workload->layout = (sl_record_layout){
        .size = sl_get_key_size(workload->key_type),
        .is_floating_point = type != SL_LONG,
        .bucket_map = sl_create_bucket_map(workload->key_type, workload->range, false)};
    workload->generate_records = generate_numbers;
    workload->regenerates_each_round = true;
}
