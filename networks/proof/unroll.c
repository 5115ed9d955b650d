/* Counterexample-guided unrolling of a repeating scheme. The step count of any input is a lower
 * bound on the required depth. Unroll to that bound and verify: each counterexample either raises
 * the bound or is never sorted. */
#include "networks/proof/property.h"
#include "networks/validate.h"
#include "support/arithmetic.h"

#include <math.h>
#include <stdlib.h>

/* Appends steps of `scheme` to `fixed`, a prefix of it, until `fixed` has `step_count` layers. */
static sortlab_status unroll_to_depth(sortlab_network *fixed, const sortlab_network *scheme,
                                      size_t step_count, sortlab_error *error) {
    while (fixed->depth < step_count) {
        const size_t step = fixed->depth, prefix_depth = scheme->prefix_depth;
        const sortlab_layer layer =
            scheme->layers[step < prefix_depth
                               ? step
                               : prefix_depth + (step - prefix_depth) % scheme->repeat_depth];
        SL_TRY(
            sortlab_network_add_layer(fixed, SORTLAB_PREFIX, layer.comparators, layer.size, error));
    }
    return SORTLAB_OK;
}

static sortlab_status unroll_until_proved(sortlab_network *fixed, const sortlab_network *scheme,
                                          sortlab_verify_options options, sortlab_proof *proof,
                                          uint8_t *counterexample, int64_t *values,
                                          sortlab_error *error) {
    const uint32_t wire_count = scheme->wires;
    const double deadline = sl_compute_deadline(options.seconds);
    for (size_t step_count = scheme->unsorting_depth;;) {
        SL_TRY(unroll_to_depth(fixed, scheme, step_count, error));
        options.seconds = isinf(deadline) ? 0 : fmax(deadline - sl_get_monotonic_seconds(), 1e-9);
        SL_TRY(sortlab_verify(fixed, options, proof, counterexample, error));
        if (proof->verdict != SORTLAB_REFUTED)
            return SORTLAB_OK;
        for (uint32_t wire = 0; wire < wire_count; wire++)
            values[wire] = counterexample[wire];
        step_count = sortlab_network_steps(scheme, values, NULL);
        if (step_count == SORTLAB_NEVER)
            return unroll_to_depth(fixed, scheme, scheme->depth, error);
        if (sl_get_monotonic_seconds() > deadline) {
            *proof = (sortlab_proof){0};
            return SORTLAB_OK;
        }
    }
}

sortlab_status sortlab_unroll(sortlab_network *fixed, const sortlab_network *scheme,
                              sortlab_verify_options options, sortlab_proof *proof,
                              uint8_t *counterexample, sortlab_error *error) {
    *fixed = (sortlab_network){0};
    SL_TRY(sl_validate_oblivious(scheme, error));
    if (!scheme->repeat_depth)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "scheme->repeat_depth is 0; expected a scheme with a repeating part");
    if (options.goal != SORTLAB_SORTS)
        return SL_FAIL(error, SORTLAB_INVALID, "options.goal is %d; expected SORTLAB_SORTS",
                       (int)options.goal);
    int64_t *values = calloc(scheme->wires, sizeof *values);
    if (!values)
        return SL_OUT_OF_MEMORY(error);
    *fixed = (sortlab_network){.wires = scheme->wires, .largest_first = scheme->largest_first};
    const sortlab_status status =
        unroll_until_proved(fixed, scheme, options, proof, counterexample, values, error);
    if (status != SORTLAB_OK)
        sortlab_network_free(fixed);
    free(values);
    return status;
}
