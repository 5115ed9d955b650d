/**
 * @file
 * Status codes, error messages and progress callbacks. The library never prints or exits.
 */
#ifndef SORTLAB_STATUS_H
#define SORTLAB_STATUS_H

#include <stdbool.h>

#ifdef __cplusplus
#define SORTLAB_API extern "C" __attribute__((visibility("default")))
#else
#define SORTLAB_API __attribute__((visibility("default")))
#endif

/** The result of a call that can fail. */
typedef enum sortlab_status {
    SORTLAB_OK = 0,
    SORTLAB_INVALID,    /**< An argument or the input data is invalid. */
    SORTLAB_BAD_KEY,    /**< A record's key is outside the given key range. */
    SORTLAB_TOO_LARGE,  /**< A documented limit on size, memory or time is exceeded. */
    SORTLAB_NO_MEMORY,  /**< A host or device allocation failed. */
    SORTLAB_IO,         /**< A file operation or an external program failed. */
    SORTLAB_NO_GPU,     /**< There is no usable GPU, or the library was built without CUDA. */
    SORTLAB_GPU_FAILED, /**< A CUDA call failed. */
    SORTLAB_CANCELLED   /**< The progress callback returned false. */
} sortlab_status;

/** The last argument of every call that can fail. May be NULL; written only on failure. */
typedef struct sortlab_error {
    char message[512]; /**< The cause and its location, without a trailing newline. */
} sortlab_error;

/** A progress callback, invoked on the calling thread. Zero-initialize it to disable reports. */
typedef struct sortlab_progress {
    /** Receives the completed fraction, from 0 to 1. Returns false to cancel the call. */
    bool (*report)(void *context, double fraction_done);
    void *context; /**< Passed to `report`. */
} sortlab_progress;

#endif
