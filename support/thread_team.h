/* Fork-join loops over a subset of OpenMP's threads. */
#pragma once

#include "support/arithmetic.h"

#include <omp.h>
#include <stddef.h>

/* The minimum input per thread that amortizes the cost of waking it. */
enum { SL_MIN_BYTES_PER_THREAD = 96 << 10 };

typedef struct sl_thread_team {
    unsigned first_thread_index; /* Locates the team's per-thread scratch. */
    unsigned thread_count;
    unsigned pool_size; /* The num_threads of each parallel region; at least `thread_count`. */
} sl_thread_team;

#define SL_PRAGMA(text) _Pragma(#text)

/* Runs the body for each `part` below team.thread_count; further arguments are OpenMP clauses.
 * Correct for any number of threads that OpenMP grants, as inside a caller's parallel region. The
 * whole pool joins each region, because libgomp terminates threads that a region does not use. */
#define SL_FOR_EACH_PART(part, team, ...)                                                              \
    SL_PRAGMA(omp parallel for num_threads((team).pool_size) if ((team).thread_count > 1) __VA_ARGS__) \
    for (unsigned(part) = 0; (part) < (team).thread_count; (part)++)

/* A team of omp_get_max_threads() threads, limited to `max_threads` unless that is 0. */
static inline sl_thread_team sl_create_thread_team(unsigned max_threads) {
    const unsigned available_threads = (unsigned)omp_get_max_threads();
    const unsigned thread_count =
        max_threads && max_threads < available_threads ? max_threads : available_threads;
    return (sl_thread_team){0, thread_count, thread_count};
}

/* Limits the team to `max_threads`, and keeps at least one thread. */
static inline sl_thread_team sl_limit_thread_count(sl_thread_team thread_team,
                                                   uint64_t max_threads) {
    thread_team.thread_count = (unsigned)sl_max(sl_min(max_threads, thread_team.thread_count), 1);
    return thread_team;
}

/* Limits the team so that each thread processes at least SL_MIN_BYTES_PER_THREAD of `bytes`. */
static inline sl_thread_team sl_limit_threads_by_bytes(sl_thread_team thread_team, uint64_t bytes) {
    return sl_limit_thread_count(thread_team, bytes / SL_MIN_BYTES_PER_THREAD);
}
