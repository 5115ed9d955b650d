/* The classic sorting networks. Each function appends to an empty network of any wire count. */
#pragma once

#include "sortlab/network.h"

typedef sortlab_status sl_build_family_fn(sortlab_network *network, sortlab_error *error);

sl_build_family_fn sl_build_batcher, sl_build_merge_exchange, sl_build_bitonic, sl_build_pairwise,
    sl_build_bose_nelson, sl_build_balanced, sl_build_shell, sl_build_pratt, sl_build_shearsort;
