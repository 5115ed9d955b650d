/* Key extraction for the peers: one 32-bit load, as for a struct field in an application. */
#pragma once

#include "compare/harness/sorter.h"

typedef struct sl_key_reader {
    uint32_t offset, xor_mask, base, mask;
} sl_key_reader;

SL_INLINE uint32_t sl_map_word_to_bucket_index(sl_key_reader key_reader, uint32_t word) {
    return ((word ^ key_reader.xor_mask) - key_reader.base) & key_reader.mask;
}

SL_INLINE uint32_t sl_read_bucket_index(sl_key_reader key_reader, const void *record) {
    const char *field = (const char *)record + key_reader.offset;
#ifdef __CUDA_ARCH__
    return sl_map_word_to_bucket_index(key_reader, *(const uint32_t *)field);
#else
    return sl_map_word_to_bucket_index(key_reader, (uint32_t)sl_load_key_bits(field, 4));
#endif
}

static inline sl_key_reader sl_get_key_reader(const sl_trial *trial) {
    const sl_record_layout *layout = &trial->workload->layout;
    const sl_key_reader key_reader = {
        (uint32_t)layout->key_offset, (uint32_t)layout->bucket_map.flip_mask,
        (uint32_t)layout->bucket_map.base, (uint32_t)layout->bucket_map.key_mask};
    return key_reader;
}

/* Rejects a workload whose keys sl_read_bucket_index cannot read on `device`. */
static inline sortlab_status sl_validate_key_layout(const sl_trial *trial, sl_device device,
                                                    sortlab_error *error) {
    const sl_record_layout *layout = &trial->workload->layout;
    if (layout->bucket_map.last_index > UINT32_MAX)
        return SL_REJECT_TRIAL(error, "needs keys that span at most 32 bits");
    if (layout->key_offset + 4 > layout->size)
        return SL_REJECT_TRIAL(error,
                               "needs a key that starts 4 or more bytes before the record's end");
    if (device == SL_GPU && (layout->key_offset | layout->size) % 4)
        return SL_REJECT_TRIAL(error, "needs a record size and key offset that are multiples of 4");
    return SORTLAB_OK;
}
