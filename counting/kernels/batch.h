/* Batches and groups of records. One kernel converts a batch of keys to digits, and another moves
 * the records by those digits; so the first is specialized by key size only, and the second by
 * record size only. */
#pragma once

#include <stddef.h>

enum { SL_BATCH_SIZE = 128 };

/* With speculative store bypass disabled, as on many virtual machines, a load waits for every
 * earlier store address, which serializes a loop that stores through a loaded index. Running each
 * step for a group of records before the next (loop fission) is then 2 to 3 times as fast. */
enum { SL_GROUP_SIZE = 8, SL_MAX_GROUP_BYTES = 256 };

#define SL_FOR_EACH_IN_GROUP(i, group_size)                                                        \
    _Pragma("GCC unroll 8") for (size_t(i) = 0; (i) < (group_size); (i)++)

/* Calls step(group_size, index, ...) for each full group, then step(1, ...) for the remainder. */
#define SL_PROCESS_IN_GROUPS(step, group_size, count, ...)                                         \
    do {                                                                                           \
        size_t index_ = 0;                                                                         \
        for (; index_ + (group_size) <= (count); index_ += (group_size))                           \
            step(group_size, index_, __VA_ARGS__);                                                 \
        for (; index_ < (count); index_++)                                                         \
            step(1, index_, __VA_ARGS__);                                                          \
    } while (0)
