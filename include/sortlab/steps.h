/**
 * @file
 * The step count statistics of a network: exact over all inputs, or estimated from random samples.
 *
 * The functions use all OpenMP threads, and may be called from several threads at once. A job that
 * does not fit in the memory of the machine or container is rejected before it starts. GMP cannot
 * report an allocation failure: it aborts, unless mp_set_memory_functions has installed allocators
 * that handle it.
 */
#ifndef SORTLAB_STEPS_H
#define SORTLAB_STEPS_H

#include "sortlab/network.h"

#include <gmp.h>

/** The alphabet size that selects as inputs all n! permutations of n distinct values. */
#define SORTLAB_PERMUTATIONS 0
/** The maximum alphabet size. */
#define SORTLAB_MOST_LETTERS (UINT64_C(1) << 32)

/** A job's maximum step count per input, wire count, and estimated run time in days. */
enum { SORTLAB_MOST_STEPS = 32000, SORTLAB_MOST_SAMPLED_WIRES = 4096, SORTLAB_MOST_DAYS = 30 };

/** A network, and the set of inputs over which its steps are counted. */
typedef struct sortlab_steps_job {
    const sortlab_network *network;
    uint64_t letters; /**< The number of possible values per wire, or SORTLAB_PERMUTATIONS. */
    bool inversions;  /**< Also counts exchanges and inversions. */
    /** If not 0, the number of random inputs (at least 2) to run instead of all. */
    uint64_t samples;
    /** Determines the samples, for any engine, device, thread count and rank count. */
    uint64_t seed;
} sortlab_steps_job;

/** The algorithm that counts the steps. */
typedef enum sortlab_engine {
    SORTLAB_FASTEST_ENGINE, /**< Selects the engine with the lowest estimated time. */
    SORTLAB_SCALAR,         /**< The reference: runs one input at a time. */
    SORTLAB_EXHAUSTIVE,     /**< Bit-sliced: runs hundreds of inputs at a time. */
    SORTLAB_CHAINS /**< Runs only the 0-1 inputs. Allows an until part of up to two layers. */
} sortlab_engine;

/**
 * Returns the name of an engine.
 *
 * @param engine The engine.
 * @return A static string such as "chains", or NULL if `engine` is past the last engine.
 */
SORTLAB_API const char *sortlab_engine_name(sortlab_engine engine);

/** The device on which steps are counted. */
typedef enum sortlab_steps_device {
    SORTLAB_STEPS_ON_EITHER, /**< Probes for a GPU only if the CPU would take several seconds. */
    SORTLAB_STEPS_ON_CPU,
    SORTLAB_STEPS_ON_GPU
} sortlab_steps_device;

/**
 * A communicator: the processes that share a job, as in MPI. Every rank makes the same call and
 * receives the results. If one rank fails or is cancelled, the call returns that status and message
 * on every rank.
 */
typedef struct sortlab_team {
    unsigned rank, size; /**< The index of this process, and the number of processes. */
    /** The same, among the ranks that share this machine and its GPUs. */
    unsigned local_rank, local_size;
    /** Replaces each of the `count` values by its sum over all ranks, like MPI_Allreduce. */
    void (*sum)(void *context, uint64_t *values, size_t count);
    void *context; /**< Passed to `sum`. */
} sortlab_team;

/** How jobs are executed. The zero value selects the engine and the device automatically. */
typedef struct sortlab_steps_options {
    sortlab_engine engine;
    sortlab_steps_device device;
    /**
     * If not NULL, the path of a file to which rank 0 saves its progress about once per second. If
     * the file exists, the call resumes from it, on any device and with any number of ranks. A
     * corrupt file, or one saved for different jobs, is rejected.
     */
    const char *checkpoint;
    sortlab_team team; /**< Zero-initialize it for a single process. */
    sortlab_progress progress;
} sortlab_steps_options;

/** The engine and device selected for a job, and its estimated cost. */
typedef struct sortlab_steps_plan {
    sortlab_engine engine;
    bool on_gpu;
    double seconds; /**< A rough estimate of the run time. */
    double bytes;   /**< The estimated memory per rank, on the selected device. */
} sortlab_steps_plan;

/**
 * Plans a job without running it. Initializes CUDA if the job might use the GPU.
 *
 * @param job The job.
 * @param options The execution options, or NULL for the defaults.
 * @param plan Output: the selected engine and device, and the estimated cost.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID if the job or an option is invalid, or the requested engine
 *     or device does not support the job; SORTLAB_TOO_LARGE if a limit or the available memory is
 *     exceeded; SORTLAB_NO_MEMORY; with SORTLAB_STEPS_ON_GPU, SORTLAB_NO_GPU or SORTLAB_GPU_FAILED.
 */
SORTLAB_API sortlab_status sortlab_steps_forecast(const sortlab_steps_job *job,
                                                  const sortlab_steps_options *options,
                                                  sortlab_steps_plan *plan, sortlab_error *error);

/** The result of one job. If the job has `samples`, every statistic is that of the sample. */
typedef struct sortlab_steps {
    mpz_t inputs;   /**< The number of inputs. */
    mpz_t unsorted; /**< The number of inputs that the network never sorts. */
    /** histogram[k] is the number of inputs that take k steps, up to `max_steps`. */
    mpz_t *histogram;
    size_t max_steps; /**< The maximum step count of the inputs that get sorted. */
    mpq_t mean_steps; /**< The mean step count of the inputs that get sorted. */
    /** With `samples`: the half-width of the mean's 95% confidence interval. */
    double mean_spread;

    mpq_t mean_exchanges; /**< With `inversions`: the mean number of exchanges per input. */
    /** With `inversions`: the mean exchanges per input of each comparator, in layer order. */
    mpq_t *exchange_rates;
    size_t comparators; /**< The length of `exchange_rates`. */
    /** With `inversions`: the mean inversion count after 0, 1, ..., `last_change` steps. */
    mpq_t *mean_inversions;
    /** The last index of `mean_inversions`. Equals `max_steps` unless some inputs stay unsorted. */
    size_t last_change;

    sortlab_steps_plan plan; /**< The plan that was executed. */
    double seconds;          /**< The measured run time, excluding planning. */
} sortlab_steps;

/**
 * Counts the steps of each job. All jobs are planned before the first one runs.
 *
 * @param jobs The jobs.
 * @param job_count The length of `jobs` and of `results`.
 * @param options The execution options, or NULL for the defaults.
 * @param results Output. After success, release each with sortlab_steps_free; after failure, there
 *     is nothing to release.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; any status of sortlab_steps_forecast; SORTLAB_INVALID if options->team is
 *     invalid or the checkpoint is rejected; SORTLAB_IO if the checkpoint cannot be read or
 *     written; SORTLAB_TOO_LARGE if an input takes more than SORTLAB_MOST_STEPS steps;
 *     SORTLAB_GPU_FAILED; SORTLAB_CANCELLED.
 */
SORTLAB_API sortlab_status sortlab_steps_count(const sortlab_steps_job *jobs, size_t job_count,
                                               const sortlab_steps_options *options,
                                               sortlab_steps *results, sortlab_error *error);

/**
 * Releases one result.
 *
 * @param result A result of a successful sortlab_steps_count, not yet released.
 */
SORTLAB_API void sortlab_steps_free(sortlab_steps *result);

#endif
