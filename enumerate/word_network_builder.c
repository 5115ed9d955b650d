/* Builds an sl_word_network by grouping each layer's comparators by wire distance. */
#include "enumerate/word_network_builder.h"

#include "support/arithmetic.h"
#include "support/error.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>

uint32_t sl_group_comparators_by_distance(sortlab_layer layer, sl_word_group *groups) {
    uint32_t group_count = 0;
    for (const sortlab_comparator *comparator = layer.comparators; layer.size--; comparator++) {
        const uint64_t lower_wire = sl_min(comparator->min, comparator->max);
        const uint32_t distance = (uint32_t)(sl_max(comparator->min, comparator->max) - lower_wire);
        uint32_t group = 0;
        while (group < group_count && groups[group].distance != distance)
            group++;
        if (group == group_count)
            groups[group_count++] = (sl_word_group){.distance = distance};
        groups[group].lower_wire_mask |= UINT64_C(1) << lower_wire;
        groups[group].descending_mask |= (uint64_t)(comparator->min > comparator->max)
                                         << lower_wire;
    }
    return group_count;
}

sortlab_status sl_word_network_init(sl_word_network *word_network, const sortlab_network *network,
                                    sortlab_error *error) {
    assert(network->wires <= SL_MAX_WORD_WIRES);
    *word_network =
        (sl_word_network){network->wires,
                          (uint32_t)network->prefix_depth,
                          (uint32_t)network->until_depth,
                          (uint32_t)network->repeat_depth,
                          sl_allocate_array(network->depth + 1, sizeof *word_network->layer_starts),
                          sl_allocate_array(network->size, sizeof *word_network->groups)};
    if (!word_network->layer_starts || !word_network->groups)
        return SL_OUT_OF_MEMORY(error);
    uint32_t *start = word_network->layer_starts;
    *start = 0;
    for (size_t layer = 0; layer < network->depth; layer++, start++)
        start[1] = *start + sl_group_comparators_by_distance(network->layers[layer],
                                                             word_network->groups + *start);
    return SORTLAB_OK;
}

void sl_word_network_free(sl_word_network *word_network) {
    free(word_network->layer_starts);
    free(word_network->groups);
}
