/* The particle workload's input generator and sorter table. */
#include "compare/particles/particles.h"

#include "sortlab/counting.h"

#define SL_SORTER SL_DECLARE_SORTER
#include "compare/particles/sorters.def"
#undef SL_SORTER

const sl_sorter sl_particle_sorters[] = {
#define SL_SORTER SL_LIST_SORTER
#include "compare/particles/sorters.def" // NOLINT(readability-duplicate-include)
    {0}};

static void generate_particles(const sl_workload *workload, uint64_t variant, uint64_t start,
                               uint64_t end) {
    const size_t record_size = workload->layout.size;
    const sortlab_key_range range = workload->range;
    const uint64_t key_count = workload->layout.bucket_map.last_index + 1;
    for (uint64_t i = start; i < end; i++) {
        char *record = workload->input + i * record_size;
        const int64_t bucket_index =
            (int64_t)sl_generate_bucket_index(workload, variant, key_count, i);
        const int32_t header[] = {
            (int32_t)(workload->descending ? range.max - bucket_index : range.min + bucket_index),
            (int32_t)i};
        uint64_t word = sl_mix_bits(i + 1);
        size_t offset = sizeof header;
        for (; offset + sizeof word <= record_size; offset += sizeof word, word *= SL_GOLDEN_RATIO)
            memcpy(record + offset, &word, sizeof word);
        if (offset < record_size)
            memcpy(record + offset, &word, record_size - offset);
        if (workload->has_ids)
            memcpy(record, header, sizeof header);
        else
            memcpy(record, header, record_size);
    }
}

void sl_init_particle_workload(sl_workload *workload, size_t record_size, uint64_t key_count) {
    workload->key_type = SORTLAB_KEY_I32;
    workload->range = (sortlab_key_range){-1, (int64_t)key_count - 2};
    workload->layout =
        (sl_record_layout){.size = record_size,
                           .bucket_map = sl_create_bucket_map(workload->key_type, workload->range,
                                                              workload->descending)};
    workload->generate_records = generate_particles;
    workload->has_ids = record_size >= 2 * sizeof(int32_t);
}

sortlab_status sl_init_workload_from_records(sl_workload *workload, const sortlab_sort_spec *spec,
                                             const void *records, sortlab_error *error) {
    SL_TRY(sortlab_find_range(spec, records, &workload->range, error));
    workload->count = spec->count;
    workload->key_type = spec->key_type;
    workload->layout = (sl_record_layout){
        .size = spec->record_size,
        .key_offset = spec->key_offset,
        .bucket_map = sl_create_bucket_map(spec->key_type, workload->range, workload->descending)};
    workload->input = (char *)records;
    return SORTLAB_OK;
}
