/* The scalar reference that defines the step count. Every optimized path is tested against it. */
#include "sortlab/network.h"

static bool is_out_of_order(int64_t first, int64_t second, bool largest_first) {
    return largest_first ? first < second : first > second;
}

static bool is_sorted(const sortlab_network *network, const int64_t *values) {
    for (uint32_t i = 1; i < network->wires; i++)
        if (is_out_of_order(values[i - 1], values[i], network->largest_first))
            return false;
    return true;
}

/* Returns whether the layer exchanged anything. */
static bool apply_layer(sortlab_layer layer, int64_t *values, bool largest_first) {
    bool exchanged = false;
    for (size_t i = 0; i < layer.size; i++) {
        const sortlab_comparator comparator = layer.comparators[i];
        const int64_t first = values[comparator.min], second = values[comparator.max];
        const bool should_exchange = is_out_of_order(first, second, largest_first);
        values[comparator.min] = should_exchange ? second : first;
        values[comparator.max] = should_exchange ? first : second;
        exchanged |= should_exchange;
    }
    return exchanged;
}

uint32_t sortlab_network_steps(const sortlab_network *network, int64_t *values,
                               const sortlab_observer *observer) {
    const size_t repeat_start = network->depth - network->repeat_depth;
    uint32_t sorted_since_step = is_sorted(network, values) ? 0 : SORTLAB_NEVER;
    size_t layer_index = 0, unchanged_step_count = 0;
    for (uint32_t step = 1; layer_index < network->depth; step++) {
        if (sorted_since_step != SORTLAB_NEVER && layer_index >= network->unsorting_depth)
            break;
        const bool exchanged =
            apply_layer(network->layers[layer_index], values, network->largest_first);
        if (exchanged)
            sorted_since_step = is_sorted(network, values) ? step : SORTLAB_NEVER;
        if (observer)
            observer->after_step(observer->context, layer_index, values);
        /* Every exchange in the repeat part removes inversions, so eventually a whole cycle
         * exchanges nothing, and the values never change after that. */
        unchanged_step_count =
            exchanged || layer_index < repeat_start ? 0 : unchanged_step_count + 1;
        if (unchanged_step_count && unchanged_step_count == network->repeat_depth)
            break;
        layer_index = sortlab_network_next(network, layer_index, exchanged);
    }
    return sorted_since_step;
}
