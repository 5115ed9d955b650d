/* Collective operations over the ranks of a sortlab_team, built on its `sum`. */
#pragma once

#include "sortlab/steps.h"

/* Copies the `values` of rank 0 to every rank. */
void sl_broadcast_values(const sortlab_team *communicator, uint64_t *values, size_t count);

/* Returns SORTLAB_OK if `status` is SORTLAB_OK on every rank. Otherwise every rank gets the status
 * and the message of the lowest failed rank. Call it after any operation that can fail locally, so
 * that no rank returns while the others block in a later collective. `error` must not be NULL. */
sortlab_status sl_share_status(const sortlab_team *communicator, sortlab_status status,
                               sortlab_error *error);
