/* Polls the available memory once per BYTES_BETWEEN_CHECKS allocated bytes. */
#include "cli/framework/memory_check.h"

#include "cli/framework/messages.h"
#include "support/memory.h"

/* Querying the kernel takes about as long as filling 1 MiB, so the checks are batched. */
enum { BYTES_BETWEEN_CHECKS = 8 << 20, MALLOC_OVERHEAD = 32 };

void cli_check_available_memory(size_t bytes) {
    static _Thread_local size_t unchecked_bytes;
    unchecked_bytes += bytes + MALLOC_OVERHEAD;
    if (unchecked_bytes < BYTES_BETWEEN_CHECKS)
        return;
    unchecked_bytes = 0;
    if (sl_get_available_memory() < bytes + 2 * BYTES_BETWEEN_CHECKS)
        cli_fail("out of memory: the results do not fit");
}
