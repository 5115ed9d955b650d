/* The inputs of a job, indexed so that any thread on any device can generate any of them. */
#pragma once

#include "support/random.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct sl_input_set {
    uint32_t wire_count;
    uint64_t alphabet_size; /* 0 for permutations. */
    uint64_t count;
    bool is_random;
    uint64_t seed;
} sl_input_set;

/* Generates input `index`, writing wire i to values[i * stride]. Unless is_random is set, `index`
 * is decoded as a mixed-radix number whose least significant digit belongs to wire 0. */
SL_INLINE void sl_generate_input(const sl_input_set *inputs, uint64_t index, uint32_t *values,
                                 size_t stride) {
    uint64_t random_state = sl_generate_random(inputs->seed, index);
    for (uint32_t wire = 0; wire < inputs->wire_count; wire++) {
        const uint64_t radix = inputs->alphabet_size ? inputs->alphabet_size : wire + 1;
        uint32_t digit = 0;
        if (inputs->is_random) {
            digit = (uint32_t)sl_scale_to_bound(sl_draw_random(&random_state), radix);
        } else {
            digit = (uint32_t)(index % radix);
            index /= radix;
        }
        values[wire * stride] = digit;
        if (!inputs->alphabet_size) { /* Inside-out Fisher-Yates shuffle. */
            values[wire * stride] = values[digit * stride];
            values[digit * stride] = wire;
        }
    }
}
