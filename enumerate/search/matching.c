/* Conversions between sortlab_layer and sl_matching. */
#include "enumerate/search/matching.h"

sl_matching sl_make_empty_matching(void) {
    sl_matching matching;
    for (size_t wire = 0; wire < SORTLAB_MOST_SEARCH_WIRES; wire++)
        matching.partner[wire] = (uint8_t)wire;
    return matching;
}

sortlab_layer sl_convert_matching_to_layer(const sl_matching *matching,
                                           sortlab_comparator *comparators) {
    sortlab_layer layer = {comparators, 0};
    for (uint32_t wire = 0; wire < SORTLAB_MOST_SEARCH_WIRES; wire++)
        if (matching->partner[wire] > wire)
            comparators[layer.size++] = (sortlab_comparator){wire, matching->partner[wire]};
    return layer;
}

sl_matching sl_convert_layer_to_matching(sortlab_layer layer, uint32_t max_span) {
    sl_matching matching = sl_make_empty_matching();
    for (size_t i = 0; i < layer.size; i++) {
        const sortlab_comparator comparator = layer.comparators[i];
        if (comparator.max - comparator.min > max_span)
            continue;
        matching.partner[comparator.min] = (uint8_t)comparator.max;
        matching.partner[comparator.max] = (uint8_t)comparator.min;
    }
    return matching;
}

uint32_t sl_get_adjacent_pair_mask(const sl_matching *matching) {
    uint32_t adjacent_mask = 0;
    for (uint32_t wire = 0; wire < SORTLAB_MOST_SEARCH_WIRES; wire++)
        adjacent_mask |= (uint32_t)(matching->partner[wire] == wire + 1) << wire;
    return adjacent_mask;
}
