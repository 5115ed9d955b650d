/* A timer for deadlines and measurements. */
#pragma once

#include <time.h>

/* The time of CLOCK_MONOTONIC in seconds. */
static inline double sl_get_monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
