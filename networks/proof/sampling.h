/* Refutation by random testing. Most incorrect networks fail on one of a few thousand 0-1 inputs,
 * and evaluating those is cheaper than a proof. */
#pragma once

#include "networks/proof/property.h"

/* Sets `result` to SORTLAB_REFUTED, or leaves it unchanged. The inputs are deterministic. */
sortlab_status sl_refute_by_sampling(const sl_property *property, sl_prover_result *result,
                                     sortlab_error *error);
