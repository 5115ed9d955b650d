/* Concatenation of networks. */
#pragma once

#include "sortlab/network.h"

/* Appends each layer of `source` to the same part (prefix, until or repeat) of `network`. */
sortlab_status sl_append_network(sortlab_network *network, const sortlab_network *source,
                                 sortlab_error *error);
