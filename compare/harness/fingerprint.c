/* Computes a fingerprint on the CPU, in parallel over chunks of records. */
#include "compare/harness/fingerprint.h"

SL_INLINE void compute_fixed_size_fingerprint(size_t record_size, unsigned key_size,
                                              sl_fingerprint *fingerprint, sl_record_layout layout,
                                              const char *records, uint64_t start, uint64_t end) {
    layout.size = record_size;
    layout.bucket_map.key_size = key_size;
    sl_fingerprint local_fingerprint = {0};
    sl_fingerprint_add_records(&local_fingerprint, &layout, records, start, end);
    *fingerprint = local_fingerprint;
}

/* Common layouts are specialized at compile time, which makes the loop memory-bound. */
static void compute_chunk_fingerprint(sl_fingerprint *fingerprint, const sl_record_layout *layout,
                                      const char *records, uint64_t start, uint64_t end) {
    const unsigned key_size = layout->bucket_map.key_size;
    if (layout->size == 56 && key_size == 4)
        compute_fixed_size_fingerprint(56, 4, fingerprint, *layout, records, start, end);
    else if (layout->size == 4 && key_size == 4)
        compute_fixed_size_fingerprint(4, 4, fingerprint, *layout, records, start, end);
    else if (layout->size == 8 && key_size == 8)
        compute_fixed_size_fingerprint(8, 8, fingerprint, *layout, records, start, end);
    else if (key_size == 4)
        compute_fixed_size_fingerprint(layout->size, 4, fingerprint, *layout, records, start, end);
    else
        compute_fixed_size_fingerprint(layout->size, key_size, fingerprint, *layout, records, start,
                                       end);
}

sl_fingerprint sl_compute_fingerprint_on_cpu(const sl_record_layout *layout, const char *records,
                                             uint64_t count) {
    enum { CHUNK_RECORDS = 4096 };
    uint64_t multiset_hash = 0, sequence_hash = 0, descent_count = 0;
#pragma omp parallel for reduction(+ : multiset_hash, sequence_hash, descent_count) if (count > CHUNK_RECORDS)
    for (uint64_t start = 0; start < count; start += CHUNK_RECORDS) {
        sl_fingerprint fingerprint = {0};
        compute_chunk_fingerprint(&fingerprint, layout, records, start,
                                  sl_min(start + CHUNK_RECORDS, count));
        multiset_hash += fingerprint.multiset_hash;
        sequence_hash += fingerprint.sequence_hash;
        descent_count += fingerprint.descent_count;
    }
    return (sl_fingerprint){multiset_hash, sequence_hash, descent_count};
}
