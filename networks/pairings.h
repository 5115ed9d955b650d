/* The regular layers: rules that pair wires by distance or by symmetry. */
#pragma once

#include "sortlab/network.h"

typedef enum sl_pairing_rule {
    SL_PAIRING_LINE,
    SL_PAIRING_RING,
    SL_PAIRING_BLOCK,
    SL_PAIRING_MIRROR
} sl_pairing_rule;

typedef struct sl_pairing {
    sl_pairing_rule rule;
    uint32_t distance; /* At least 1. For SL_PAIRING_MIRROR, the block size. */
    bool is_odd;
} sl_pairing;

/* Returns the second wire of the pair that starts at `wire`, or `wire` if no pair starts there. The
 * result may be >= wire_count. */
uint32_t sl_get_partner_wire(sl_pairing pairing, uint32_t wire, uint32_t wire_count);

/* Appends the layer to the prefix, omitting pairs with a wire >= network->wires. */
sortlab_status sl_add_regular_layer(sortlab_network *network, sl_pairing pairing,
                                    sortlab_error *error);
