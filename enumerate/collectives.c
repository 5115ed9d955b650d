/* Broadcast and error propagation, implemented with the all-reduce sum of a sortlab_team. */
#include "enumerate/collectives.h"

#include "support/error.h"

#include <assert.h>
#include <string.h>

static void broadcast_from_root(const sortlab_team *communicator, unsigned root, uint64_t *values,
                                size_t count) {
    assert(root < communicator->size);
    if (communicator->rank != root)
        memset(values, 0, count * sizeof *values);
    if (communicator->size > 1)
        communicator->sum(communicator->context, values, count);
}

void sl_broadcast_values(const sortlab_team *communicator, uint64_t *values, size_t count) {
    broadcast_from_root(communicator, 0, values, count);
}

sortlab_status sl_share_status(const sortlab_team *communicator, sortlab_status status,
                               sortlab_error *error) {
    assert(error && communicator->rank < communicator->size);
    if (communicator->size == 1)
        return status;
    uint64_t failure_count = status != SORTLAB_OK;
    communicator->sum(communicator->context, &failure_count, 1);
    for (unsigned root = 0; failure_count && root < communicator->size; root++) {
        uint64_t root_status = status;
        broadcast_from_root(communicator, root, &root_status, 1);
        if (root_status == SORTLAB_OK)
            continue;
        uint64_t message[sizeof error->message / sizeof(uint64_t)] = {0};
        if (communicator->rank == root)
            memcpy(message, error->message, strlen(error->message));
        broadcast_from_root(communicator, root, message, sizeof message / sizeof *message);
        return SL_FAIL(error, root_status, "rank %u: %s", root, (const char *)message);
    }
    return status;
}
