/* Proof by SAT solving: the property holds if no 0-1 input violates a cut. */
#pragma once

#include "networks/proof/property.h"

/* Leaves `result` unchanged if `deadline` expires. Unless `ignore_symmetry` is set, only the lower
 * half of a symmetric property's cuts is encoded. */
sortlab_status sl_prove_by_sat(const sl_property *property, double deadline, bool ignore_symmetry,
                               sl_prover_result *result, sortlab_error *error);
