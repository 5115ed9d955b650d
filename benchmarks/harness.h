/* Times library calls against their baselines, and prints one line of JSON for each. */
#pragma once

#include "sortlab/status.h"
#include "support/clock.h"
#include "support/memory.h"

#include <err.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The inputs and outputs. Each benchmark program defines this struct. */
typedef struct benchmark_context benchmark_context;

typedef struct benchmark_case {
    const char *name, *baseline_name;
    void (*run_call)(benchmark_context *), (*run_baseline)(benchmark_context *);
    bool (*is_result_correct)(benchmark_context *);
} benchmark_case;

static sortlab_error error;

static inline void exit_on_error(sortlab_status status) {
    if (status != SORTLAB_OK)
        errx(2, "%s", error.message);
}

static inline void *allocate_zeroed(uint64_t element_count, size_t element_size) {
    void *memory = sl_allocate_array(element_count, element_size);
    if (!memory)
        errx(2, "out of memory");
    return memset(memory, 0, element_count * element_size);
}

/* The minimum time over at least 3 runs and at least 30 ms. */
static inline double measure_min_seconds(void (*run_call)(benchmark_context *),
                                         benchmark_context *context) {
    double min_seconds = INFINITY;
    const double deadline = sl_get_monotonic_seconds() + 0.03;
    for (int i = 0; i < 3 || sl_get_monotonic_seconds() < deadline; i++) {
        const double start = sl_get_monotonic_seconds();
        run_call(context);
        min_seconds = fmin(min_seconds, sl_get_monotonic_seconds() - start);
    }
    return min_seconds;
}

static inline void run_benchmark_cases(const benchmark_case *cases, size_t case_count,
                                       benchmark_context *context) {
    for (const benchmark_case *current_case = cases; current_case < cases + case_count;
         current_case++) {
        const double seconds = measure_min_seconds(current_case->run_call, context),
                     baseline_seconds = measure_min_seconds(current_case->run_baseline, context);
        if (!current_case->is_result_correct(context))
            errx(1, "%s returned an incorrect result", current_case->name);
        printf("{\"name\": \"%s\", \"peer\": \"%s\", \"seconds\": %g, \"peer_seconds\": %g}\n",
               current_case->name, current_case->baseline_name, seconds, baseline_seconds);
    }
}
