/* Fuzzes the schedule parser. The first two bytes, minus '0', are the wire count and the jump. */
#include "tests/fuzz/listings.h"

enum { MAX_WIRES = 32, MAX_JUMP = 20, MAX_REPEAT_COUNT = 200, MAX_ROUND_TRIP_COMPARATORS = 2000 };

/* Repeat counts up to SORTLAB_MOST_LAYERS are valid, but large ones are slow and add no
 * coverage. */
static bool has_large_repeat_count(const char *text) {
    for (const char *position = text; (position = strpbrk(position, "123456789"));) {
        char *end = NULL;
        const unsigned long long number = strtoull(position, &end, 10);
        if (number > MAX_REPEAT_COUNT && number <= SORTLAB_MOST_LAYERS)
            return true;
        position = end;
    }
    return false;
}

/* A run terminates, permutes its input, and returns SORTLAB_NEVER exactly if the output is
 * unsorted. */
static void check_network_execution(const sortlab_network *network) {
    int64_t values[MAX_WIRES];
    for (uint32_t wire = 0; wire < network->wires; wire++)
        values[wire] = network->wires - 1 - wire;
    const uint32_t step_count = sortlab_network_steps(network, values, NULL);
    uint64_t value_mask = 0;
    bool is_sorted = true;
    for (uint32_t wire = 0; wire < network->wires; wire++) {
        value_mask |= UINT64_C(1) << values[wire];
        is_sorted &= values[wire] == wire;
    }
    CHECK(value_mask + 1 == UINT64_C(1) << network->wires);
    CHECK(is_sorted == (step_count != SORTLAB_NEVER));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2)
        return 0;
    const sortlab_schedule_options options = {.wires = (uint8_t)(data[0] - '0') % (MAX_WIRES + 1U),
                                              .jump = (uint8_t)(data[1] - '0') % (MAX_JUMP + 1U)};
    char *text = strndup((const char *)data + 2, size - 2);
    sortlab_network network = {0};
    sortlab_error error = {""};
    if (!has_large_repeat_count(text) &&
        is_input_accepted(sortlab_schedule_parse(&network, text, options, &error), &error)) {
        check_network_execution(&network);
        if (sortlab_network_is_fixed(&network) && network.size <= MAX_ROUND_TRIP_COMPARATORS)
            check_listing_round_trips(&network);
        sortlab_network_free(&network);
    }
    CHECK(!network.layers);
    free(text);
    return 0;
}
