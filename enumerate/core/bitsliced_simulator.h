/* A bit-sliced network simulator: runs many inputs at once, one per bit, and counts their steps.
 *
 * A wire's values are stored as bit planes, one sl_bitslice per binary digit. The step count of an
 * input that ends sorted is the step of its last exchange, so the simulator records only a mask of
 * the inputs that exchange at each step, and checks the order once, at the end.
 *
 * The CPU code and both GPU kernels include this after portable.h and their definitions of
 * sl_bitslice and sl_simulator, then define the hooks below. It has no #include, because NVRTC
 * compiles it. */
#pragma once

/* Applies `layer` to the inputs in `active_mask`, and returns the mask of those that exchanged. */
SL_PORTABLE sl_bitslice sl_simulator_apply_layer(sl_simulator *simulator, unsigned layer,
                                                 sl_bitslice active_mask);
SL_PORTABLE sl_bitslice sl_simulator_find_unsorted(sl_simulator *simulator);
SL_PORTABLE bool sl_has_set_bit(sl_bitslice input_mask);
SL_PORTABLE sl_bitslice *sl_simulator_get_exchange_mask(sl_simulator *simulator, unsigned step);
SL_PORTABLE void sl_simulator_add_to_histogram(sl_simulator *simulator, unsigned step_count,
                                               sl_bitslice input_mask);

SL_PORTABLE sl_bitslice sl_compare_greater_bitsliced(const sl_bitslice *a, const sl_bitslice *b,
                                                     unsigned plane_count, unsigned stride) {
    sl_bitslice greater_mask = a[0] & ~b[0];
    for (unsigned i = stride; i < plane_count * stride; i += stride)
        greater_mask ^= (a[i] ^ b[i]) & (a[i] ^ greater_mask);
    return greater_mask;
}

SL_PORTABLE sl_bitslice sl_compare_exchange_bitsliced(sl_bitslice *min, sl_bitslice *max,
                                                      unsigned plane_count, unsigned stride,
                                                      sl_bitslice active_mask) {
    const sl_bitslice exchange_mask =
        sl_compare_greater_bitsliced(min, max, plane_count, stride) & active_mask;
    for (unsigned i = 0; i < plane_count * stride; i += stride) {
        const sl_bitslice a = min[i], b = max[i],
                          flip_mask = plane_count == 1 ? exchange_mask : (a ^ b) & exchange_mask;
        min[i] = a ^ flip_mask;
        max[i] = b ^ flip_mask;
    }
    return exchange_mask;
}

/* Adds the inputs in `input_mask`, whose last exchange was `repeat_step_count` steps into the
 * `repeat` part, to the histogram. Inputs exit the `until` part at different steps and are masked
 * off until all have exited, so each is counted from its exit step. */
SL_PORTABLE void sl_simulator_count_by_loop_exit(sl_simulator *simulator, unsigned prefix_depth,
                                                 unsigned repeat_start, unsigned repeat_step_count,
                                                 sl_bitslice input_mask) {
    for (unsigned step = prefix_depth; step < repeat_start && sl_has_set_bit(input_mask); step++) {
        const sl_bitslice still_looping_mask = *sl_simulator_get_exchange_mask(simulator, step);
        sl_simulator_add_to_histogram(simulator, step + 1 + repeat_step_count,
                                      input_mask & ~still_looping_mask);
        input_mask &= still_looping_mask;
    }
}

/* Adds the inputs in `valid_mask` that end sorted to the histogram. If the simulation does not
 * finish within `max_steps`, adds all of `valid_mask` to bin max_steps + 1. */
SL_PORTABLE void sl_simulator_run(sl_simulator *simulator, unsigned prefix_depth,
                                  unsigned until_depth, unsigned repeat_depth, unsigned max_steps,
                                  sl_bitslice valid_mask) {
    const sl_bitslice full_mask = valid_mask | ~valid_mask;
    unsigned step = 0;
    for (; step < prefix_depth; step++)
        *sl_simulator_get_exchange_mask(simulator, step) =
            sl_simulator_apply_layer(simulator, step, full_mask);

    sl_bitslice looping_mask = valid_mask;
    for (unsigned layer = 0; until_depth && sl_has_set_bit(looping_mask) && step < max_steps;
         step++) {
        looping_mask = sl_simulator_apply_layer(simulator, prefix_depth + layer, looping_mask);
        *sl_simulator_get_exchange_mask(simulator, step) = looping_mask;
        layer = layer + 1 == until_depth ? 0 : layer + 1;
    }

    const unsigned repeat_start = step;
    unsigned stable_layer_count = 0;
    for (unsigned layer = 0; stable_layer_count < repeat_depth && step < max_steps; step++) {
        const sl_bitslice exchange_mask =
            sl_simulator_apply_layer(simulator, prefix_depth + until_depth + layer, full_mask);
        *sl_simulator_get_exchange_mask(simulator, step) = exchange_mask;
        stable_layer_count = sl_has_set_bit(exchange_mask) ? 1 : stable_layer_count + 1;
        layer = layer + 1 == repeat_depth ? 0 : layer + 1;
    }
    if (stable_layer_count < repeat_depth || (until_depth && sl_has_set_bit(looping_mask))) {
        sl_simulator_add_to_histogram(simulator, max_steps + 1, valid_mask);
        return;
    }

    sl_bitslice uncounted_mask = valid_mask & ~sl_simulator_find_unsorted(simulator);
    for (; step > 0 && sl_has_set_bit(uncounted_mask); step--) {
        const sl_bitslice last_exchange_mask =
            *sl_simulator_get_exchange_mask(simulator, step - 1) & uncounted_mask;
        if (until_depth && step > repeat_start)
            sl_simulator_count_by_loop_exit(simulator, prefix_depth, repeat_start,
                                            step - repeat_start, last_exchange_mask);
        else
            sl_simulator_add_to_histogram(simulator, step, last_exchange_mask);
        uncounted_mask ^= last_exchange_mask;
    }
    sl_simulator_add_to_histogram(simulator, 0, uncounted_mask);
}
