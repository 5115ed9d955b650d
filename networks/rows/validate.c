/* Argument validation for row plans and runs. */
#include "networks/rows/validate.h"

#include "networks/validate.h"
#include "support/arithmetic.h"
#include "support/buffers.h"
#include "support/value_types.h"

#include <inttypes.h>

/* Up to this count, no size in bytes can overflow. */
static const uint64_t max_value_count = UINT64_C(1) << 56;

sortlab_status sl_validate_rows_spec(const sortlab_network *network, sortlab_rows_spec spec,
                                     sortlab_error *error) {
    SL_TRY(sl_validate_value_type(spec.type, error));
    if (spec.payload_size > 8 || spec.payload_size & (spec.payload_size - 1))
        return SL_FAIL(error, SORTLAB_INVALID,
                       "payload_size is %zu; expected 0, 1, 2, 4 or 8 (for a larger payload, "
                       "gather by an argsort)",
                       spec.payload_size);
    return sl_validate_wire_count(network->wires, error);
}

sortlab_status sl_validate_rows(const sortlab_rows *rows, uint32_t wire_count,
                                sortlab_rows_spec spec, sortlab_error *error) {
    if (rows->count == 0)
        return SORTLAB_OK;
    if (rows->count > max_value_count / wire_count)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "count is %" PRIu64 "; expected at most %" PRIu64 " (2^56 values)",
                       rows->count, max_value_count / wire_count);
    if (!rows->in || !rows->out)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "%s is NULL; expected an array, as count is %" PRIu64,
                       rows->in ? "out" : "in", rows->count);
    if (spec.payload_size && !rows->payload_out)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "payload_out is NULL; expected an array, as the plan's payload_size is %zu",
                       spec.payload_size);
    if (!spec.payload_size && (rows->payload_in || rows->payload_out))
        return SL_FAIL(error, SORTLAB_INVALID,
                       "%s is set; expected NULL, as the plan's payload_size is 0",
                       rows->payload_in ? "payload_in" : "payload_out");
    if (spec.counts_steps && !rows->steps)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "steps is NULL; expected an array, as the plan's counts_steps is true");
    if (!spec.counts_steps && rows->steps)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "steps is set; expected NULL, as the plan's counts_steps is false");
    if (spec.payload_size == 1 && !rows->payload_in && wire_count > 256)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "payload_size 1 cannot store an argsort index for %u wires (maximum 256)",
                       wire_count);
    const uint64_t value_count = rows->count * wire_count,
                   value_size = sl_get_value_traits(spec.type).size;
    const size_t value_bytes = value_count * value_size,
                 payload_bytes = value_count * spec.payload_size;
    const bool reads_payload_in = rows->payload_in && rows->payload_in != rows->payload_out;
    const sl_buffer buffers[] = {
        {"in", rows->in, rows->in != rows->out ? value_bytes : 0, value_size, false},
        {"out", rows->out, value_bytes, value_size, true},
        {"payload_in", rows->payload_in, reads_payload_in ? payload_bytes : 0, spec.payload_size,
         false},
        {"payload_out", rows->payload_out, payload_bytes, spec.payload_size, true},
        {"steps", rows->steps, rows->steps ? rows->count * sizeof *rows->steps : 0,
         sizeof *rows->steps, true},
    };
    return sl_validate_buffers(buffers, SL_LENGTH(buffers), error);
}
