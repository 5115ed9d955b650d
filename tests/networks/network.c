/* Tests the greedy layering of sortlab_network_add_comparators against a naive reference. */
#include "tests/networks/fixtures.h"

enum { MAX_WIRES = 130, MAX_COMPARATORS = 300 };

static sortlab_network build_reference_layers(uint32_t wire_count,
                                              const sortlab_comparator *comparators,
                                              size_t comparator_count) {
    uint64_t levels[MAX_COMPARATORS], wire_depths[MAX_WIRES] = {0}, depth = 0;
    for (size_t i = 0; i < comparator_count; i++) {
        levels[i] = sl_max(wire_depths[comparators[i].min], wire_depths[comparators[i].max]) + 1;
        wire_depths[comparators[i].min] = wire_depths[comparators[i].max] = levels[i];
        depth = sl_max(depth, levels[i]);
    }
    sortlab_network network = {.wires = wire_count};
    for (uint64_t level = 1; level <= depth; level++) {
        sortlab_comparator layer[MAX_WIRES];
        size_t layer_size = 0;
        for (uint32_t wire = 0; wire < wire_count; wire++)
            for (size_t i = 0; i < comparator_count; i++)
                if (levels[i] == level && sl_min(comparators[i].min, comparators[i].max) == wire)
                    layer[layer_size++] = comparators[i];
        ASSERT_OK(sortlab_network_add_layer(&network, SORTLAB_PREFIX, layer, layer_size, &error));
    }
    return network;
}

Test(network, add_comparators_assigns_earliest_layers_in_wire_order) {
    for (uint64_t seed = 0; seed < 4 * MAX_WIRES; seed++) {
        uint64_t random_state = seed;
        const uint32_t wire_count = 2 + (uint32_t)(seed % (MAX_WIRES - 1));
        const size_t comparator_count =
            seed % 50 ? sl_scale_to_bound(sl_draw_random(&random_state), MAX_COMPARATORS) : 0;
        sortlab_comparator comparators[MAX_COMPARATORS];
        for (size_t i = 0; i < comparator_count; i++) {
            const uint64_t wire = sl_scale_to_bound(sl_draw_random(&random_state), wire_count);
            const uint64_t partner =
                (wire + 1 + sl_scale_to_bound(sl_draw_random(&random_state), wire_count - 1)) %
                wire_count;
            comparators[i] = (sortlab_comparator){(uint32_t)wire, (uint32_t)partner};
        }
        sortlab_network network = {.wires = wire_count},
                        expected =
                            build_reference_layers(wire_count, comparators, comparator_count);
        ASSERT_OK(sortlab_network_add_comparators(&network, comparators, comparator_count, &error));
        cr_assert(has_same_layers(&network, &expected), "seed %lu", seed);
        sortlab_network_free(&network);
        sortlab_network_free(&expected);
    }
}
