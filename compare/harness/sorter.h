/* The interface between the harness and a sorter. */
#pragma once

#include "compare/harness/workload.h"
#include "support/error.h"

typedef enum sl_device { SL_CPU, SL_GPU, SL_DEVICE_COUNT } sl_device;

/* The arguments of one run. The buffers are in the memory of the sorter's device. GPU work must be
 * enqueued on the default stream. */
typedef struct sl_trial {
    const sl_workload *workload;
    uint64_t count; /* Less than workload->count in a pilot run. */
    const char *in;
    char *out; /* For an SL_IN_PLACE sorter, initialized with a copy of `in`. */
    const uint32_t *bucket_indices;
    uint32_t bin_count, stream_count;

    char *scratch; /* Shared by all sorters; its initial contents are unspecified. */
    size_t scratch_size;
    size_t allocated_size; /* Bytes that run_trial allocates internally. */
    /* Bytes of scratch_size that only the harness needs; excluded from the reported memory use. */
    size_t harness_scratch_size;
    void *state; /* Owned by the sorter, from plan_trial to release_trial. */
} sl_trial;

typedef sortlab_status sl_trial_callback(sl_trial *trial, sortlab_error *error);

typedef struct sl_sorter_ops {
    /* Optional. Sets the trial's size fields, or returns SL_REJECT_TRIAL if the workload is
     * unsupported. The trial's buffers are NULL. */
    sl_trial_callback *plan_trial;
    sl_trial_callback *run_trial; /* The only timed callback. */
    /* The third-party library's name and version, or NULL. */
    const char *version;
    sl_trial_callback *prepare_trial;       /* Optional. Called before each run. */
    void (*release_trial)(sl_trial *trial); /* Optional. Called if plan_trial succeeded. */
} sl_sorter_ops;

/* Defines an sl_sorter_ops in C or C++: SL_DEFINE_SORTER(name) = {plan_trial, run_trial}. */
#define SL_DEFINE_SORTER(name)                                                                     \
    SL_EXTERN const sl_sorter_ops name;                                                            \
    const sl_sorter_ops name

/* Flags for sl_sorter.traits. */
enum {
    SL_STABLE = 1,        /* Guarantees stability, which the harness also measures. */
    SL_IN_PLACE = 2,      /* Sorts trial->out in place. */
    SL_SEPARATE_KEYS = 4, /* Reads the keys from trial->bucket_indices. */
    SL_COPY_BASELINE = 8, /* Copies without sorting, and is verified as a copy. */
    SL_FROM_SORTLAB = 16,
    SL_COMPARISON_SORT = 32 /* Its time is fitted to N log N. */
};

/* A default_bin_count that selects the number of CPU threads. */
enum { SL_ONE_BIN_PER_THREAD = 1 };

typedef struct sl_sorter {
    const sl_sorter_ops *ops; /* NULL if the sorter was not built. */
    const char *name;
    sl_device device;
    unsigned traits;
    const char *description;
    const char *build_dependency; /* The package needed to build it; NULL for CUDA or none. */
    /* The section or listing of the paper that describes it, or NULL. */
    const char *section;
    uint32_t default_bin_count; /* The paper's best Nbin; 0 if the sorter uses no bins. */
} sl_sorter;

/* A workload lists its sorters in an X-macro file of SL_SORTER(symbol, name, device, ...) rows,
 * which is expanded with each of these macros. The declarations are weak, so a sorter whose source
 * file is excluded from the build has NULL ops and needs no #if. */
#define SL_DECLARE_SORTER(symbol, ...) extern const sl_sorter_ops symbol __attribute__((weak));
#define SL_LIST_SORTER(symbol, ...) {.ops = &(symbol), __VA_ARGS__},

/* The message becomes the result's "skipped" field. */
#define SL_REJECT_TRIAL(error, ...) SL_FAIL(error, SORTLAB_INVALID, __VA_ARGS__)

#define SL_STRINGIFY_TOKEN(number) #number
#define SL_STRINGIFY_VALUE(number) SL_STRINGIFY_TOKEN(number)
