/* Helpers that build, write and compare networks in tests. */
#include "tests/networks/fixtures.h"

#include "sortlab/write.h"

#include <stdlib.h>

sortlab_error error;

sortlab_network parse_network(const char *text, uint32_t wire_count) {
    sortlab_network network;
    ASSERT_OK(sortlab_schedule_parse(&network, text,
                                     (sortlab_schedule_options){.wires = wire_count}, &error));
    return network;
}

char *write_network_to_string(const sortlab_network *network, const char *format) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    ASSERT_OK(sortlab_network_write(network, format, NULL, stream, &error));
    fclose(stream);
    return text;
}

bool has_same_layers(const sortlab_network *a, const sortlab_network *b) {
    bool is_equal = a->wires == b->wires && a->depth == b->depth &&
                    a->prefix_depth == b->prefix_depth && a->until_depth == b->until_depth;
    for (size_t i = 0; is_equal && i < a->depth; i++)
        is_equal = a->layers[i].size == b->layers[i].size &&
                   !memcmp(a->layers[i].comparators, b->layers[i].comparators,
                           a->layers[i].size * sizeof(sortlab_comparator));
    return is_equal;
}

void add_random_layers(sortlab_network *network, sortlab_part part, size_t layer_count,
                       unsigned descending_one_in, uint64_t *seed) {
    const uint32_t wire_count = network->wires;
    uint32_t *permutation = calloc(wire_count, sizeof *permutation);
    sortlab_comparator *comparators = calloc(wire_count, sizeof *comparators);
    while (layer_count--) {
        for (uint32_t i = 0; i < wire_count; i++) {
            const uint64_t swap_index = sl_scale_to_bound(sl_draw_random(seed), i + 1);
            permutation[i] = permutation[swap_index];
            permutation[swap_index] = i;
        }
        const size_t comparator_count =
            wire_count < 2
                ? 0
                : wire_count / 2 - sl_scale_to_bound(sl_draw_random(seed), (wire_count + 2) / 4);
        for (size_t i = 0; i < comparator_count; i++) {
            const uint32_t a = permutation[2 * i], b = permutation[2 * i + 1];
            const bool is_descending =
                descending_one_in && sl_draw_random(seed) % descending_one_in == 0;
            comparators[i] =
                (a > b) == is_descending ? (sortlab_comparator){a, b} : (sortlab_comparator){b, a};
        }
        ASSERT_OK(sortlab_network_add_layer(network, part, comparators, comparator_count, &error));
    }
    free(permutation);
    free(comparators);
}
