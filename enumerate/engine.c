/* Functions shared by the engines that simulate each input: scalar and exhaustive. */
#include "enumerate/engine.h"

#include "support/arithmetic.h"

#include <math.h>

sortlab_status sl_init_input_set(const sortlab_steps_job *job, sl_input_set *inputs,
                                 sortlab_error *error) {
    const uint32_t wire_count = job->network->wires;
    *inputs = (sl_input_set){wire_count, job->letters, job->samples, job->samples != 0, job->seed};
    if (job->samples)
        return SORTLAB_OK;
    const double log2_input_count = sl_compute_log2_input_count(wire_count, job->letters);
    if (log2_input_count > 62)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "would take years to run about 1e%.0f inputs (maximum 2^62)",
                       log2_input_count * log10(2));
    inputs->count = 1;
    for (uint32_t wire = 0; wire < wire_count; wire++)
        inputs->count *= job->letters ? job->letters : wire + 1;
    return SORTLAB_OK;
}

uint32_t sl_get_max_steps(const sortlab_network *network) {
    /* Every `until` step but the last, and every `repeat` cycle but the last, removes an
     * inversion. */
    const uint64_t max_cycle_count = (uint64_t)network->wires * (network->wires - 1) / 2 + 1;
    const uint64_t step_bound = network->prefix_depth +
                                (network->until_depth ? max_cycle_count : 0) +
                                network->repeat_depth * max_cycle_count;
    return (uint32_t)sl_min(step_bound, SORTLAB_MOST_STEPS);
}

sortlab_status sl_accumulate_histogram(const uint64_t *histogram, uint32_t max_steps,
                                       sl_totals *totals, sortlab_error *error) {
    if (histogram[max_steps + 1])
        return SL_REPORT_STEP_LIMIT(error);
    while (max_steps > 0 && !histogram[max_steps])
        max_steps--;
    SL_TRY(sl_bigint_array_init(&totals->sorted, max_steps + 1, error));
    uint64_t sorted_count = 0;
    for (uint32_t step_count = 0; step_count <= max_steps; step_count++)
        mpz_set_ui(totals->sorted.values[step_count], sorted_count += histogram[step_count]);
    return SORTLAB_OK;
}
