/* The stratified random sample from which both devices estimate bucket sizes: one record at a
 * random index in each range of `stride` records, so that no input pattern biases it. */
#pragma once

#include "support/arithmetic.h"
#include "support/random.h"

#include <math.h>

/* With more buckets, repairing their boundaries costs more than reading the records again. */
enum { SL_MAX_SAMPLED_BUCKETS = 17 };

/* A sample of about (3 count)^(2/3) records balances its own cost against the repair cost. */
static inline uint64_t sl_compute_sample_stride(uint64_t count) {
    return sl_max((uint64_t)(cbrt((double)count) / 2), 1);
}

SL_INLINE uint64_t sl_compute_sample_position(uint64_t stride, uint64_t sample_index) {
    return sample_index * stride + sl_scale_to_bound(sl_generate_random(0, sample_index), stride);
}

/* A bound, in records, on the error of an estimated bucket start. The estimate is a sum of
 * independent draws, so by Hoeffding's inequality an error of 3 sqrt(sample_count) draws has
 * probability at most 3e-8 for any input. */
static inline uint64_t sl_compute_sample_margin(uint64_t count) {
    const uint64_t stride = sl_compute_sample_stride(count), sample_count = count / stride;
    return (uint64_t)(3 * sqrt((double)sample_count) + 2) * stride;
}
