/* Generates the comparators of the regular layers: line, ring, block and mirror. */
#include "networks/pairings.h"

#include "support/arithmetic.h"
#include "support/error.h"

#include <assert.h>
#include <stdlib.h>

/* Adding `distance` to a wire index always flips this bit, so the bit defines the pair's parity. */
static uint32_t get_lowest_set_bit(uint32_t distance) {
    return distance & -distance;
}

uint32_t sl_get_partner_wire(sl_pairing pairing, uint32_t wire, uint32_t wire_count) {
    const uint32_t distance = pairing.distance;
    assert(get_lowest_set_bit(distance) > 0);
    if (pairing.rule == SL_PAIRING_MIRROR)
        return (uint32_t)sl_max(wire, wire - wire % distance + distance - 1 - wire % distance);
    const uint32_t block_size =
        pairing.rule == SL_PAIRING_BLOCK ? distance : get_lowest_set_bit(distance);
    if (wire / block_size % 2 != pairing.is_odd)
        return wire;
    return pairing.rule == SL_PAIRING_RING ? (wire + distance) % wire_count : wire + distance;
}

sortlab_status sl_add_regular_layer(sortlab_network *network, sl_pairing pairing,
                                    sortlab_error *error) {
    const uint32_t wire_count = network->wires, period = 2 * get_lowest_set_bit(pairing.distance);
    if (pairing.rule == SL_PAIRING_RING && wire_count % period && period == 2)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "a ring needs an even number of wires, not %u; try %u, or 'linear'",
                       wire_count, wire_count + 1);
    if (pairing.rule == SL_PAIRING_RING && wire_count % period)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "distance %u on a ring needs a multiple of %u wires, not %u",
                       pairing.distance, period, wire_count);
    sortlab_comparator *comparators = calloc(wire_count, sizeof *comparators);
    if (!comparators)
        return SL_OUT_OF_MEMORY(error);
    size_t comparator_count = 0;
    for (uint32_t wire = 0; wire < wire_count; wire++) {
        const uint32_t partner = sl_get_partner_wire(pairing, wire, wire_count);
        if (partner != wire && partner < wire_count)
            comparators[comparator_count++] = wire < partner ? (sortlab_comparator){wire, partner}
                                                             : (sortlab_comparator){partner, wire};
    }
    const sortlab_status status =
        sortlab_network_add_layer(network, SORTLAB_PREFIX, comparators, comparator_count, error);
    free(comparators);
    return status;
}
