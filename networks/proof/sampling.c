/* Evaluates bit-sliced pseudorandom 0-1 inputs of several densities. */
#include "networks/proof/sampling.h"

#include "networks/proof/bit_planes.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/random.h"

#include <stdlib.h>

enum { ROUND_COUNT = 4 };

/* The density of ones varies with `word`, because a counterexample may need few ones or many. */
static uint64_t generate_sample_word(uint64_t round, uint64_t wire, uint64_t word) {
    const uint64_t density_sixteenths = word ? word : 8;
    uint64_t random_state = sl_generate_random(round, wire * SL_PLANE_WORDS + word), bits = 0;
    for (int bit = 0; bit < 4; bit++)
        bits = density_sixteenths >> bit & 1 ? bits | sl_draw_random(&random_state)
                                             : bits & sl_draw_random(&random_state);
    return bits;
}

sortlab_status sl_refute_by_sampling(const sl_property *property, sl_prover_result *result,
                                     sortlab_error *error) {
    const sl_bit_plane_kernels *kernels = SL_ISA_SELECT(sl_bit_plane_kernel_table);
    sl_bit_plane *planes = sl_allocate_array(property->wire_count, sizeof *planes);
    uint32_t *plane_indices = sl_allocate_array(property->wire_count, sizeof *plane_indices);
    const sortlab_status status = planes && plane_indices ? SORTLAB_OK : SL_OUT_OF_MEMORY(error);
    for (uint64_t round = 0; round < ROUND_COUNT && status == SORTLAB_OK; round++) {
        for (uint32_t wire = 0; wire < property->wire_count; wire++) {
            plane_indices[wire] = wire;
            for (uint32_t word = 0; word < SL_PLANE_WORDS; word++)
                planes[wire].words[word] = generate_sample_word(round, wire, word);
        }
        kernels->apply_comparators(planes, property->comparators, property->comparator_count);
        const uint32_t lane = kernels->find_failing_lane(planes, plane_indices, property);
        if (lane == SL_PLANE_LANES)
            continue;
        for (uint32_t wire = 0; wire < property->wire_count; wire++)
            result->counterexample[wire] =
                generate_sample_word(round, wire, lane / 64) >> lane % 64 & 1;
        result->verdict = SORTLAB_REFUTED;
        break;
    }
    free(planes);
    free(plane_indices);
    return status;
}
