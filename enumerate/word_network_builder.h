/* Converts comparators to the shifts and masks of an sl_word_network. */
#pragma once

#include "enumerate/core/word_network.h"
#include "sortlab/network.h"

/* Writes one group per distinct wire distance, at most layer.size, and returns the group count. */
uint32_t sl_group_comparators_by_distance(sortlab_layer layer, sl_word_group *groups);

/* Requires network->wires <= SL_MAX_WORD_WIRES. Call sl_word_network_free even after a failure. */
sortlab_status sl_word_network_init(sl_word_network *word_network, const sortlab_network *network,
                                    sortlab_error *error);
void sl_word_network_free(sl_word_network *word_network);
