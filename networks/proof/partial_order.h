/* Proof by abstract interpretation, with a partial order on the wires as the abstract state. It is
 * sound but incomplete. */
#pragma once

#include "networks/proof/property.h"

/* Sets `result` to SORTLAB_PROVED, or leaves it unchanged. */
sortlab_status sl_prove_by_partial_order(const sl_property *property, sl_prover_result *result,
                                         sortlab_error *error);

/* The run time depends only on the numbers of wires and layers. */
double sl_estimate_partial_order_seconds(const sl_property *property);
