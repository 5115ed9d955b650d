/* Status and error message propagation inside the library. */
#pragma once

#include "sortlab/status.h"
#include "support/linkage.h"

/* Formats error->message like printf. Does nothing if `error` is NULL. */
SL_EXTERN void sl_set_error_message(sortlab_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Sets the message and evaluates to `status`: `return SL_FAIL(error, SORTLAB_INVALID, "...")`. It
 * is a macro so that static analyzers see the status. */
#define SL_FAIL(error, status, ...)                                                                \
    (sl_set_error_message(error, __VA_ARGS__), (sortlab_status)(status))

#define SL_OUT_OF_MEMORY(error) SL_FAIL(error, SORTLAB_NO_MEMORY, "out of memory")

/* Returns the status of `call` from the enclosing function, unless it is SORTLAB_OK. */
#define SL_TRY(call)                                                                               \
    do {                                                                                           \
        const sortlab_status sl_status_ = (call);                                                  \
        if (sl_status_ != SORTLAB_OK)                                                              \
            return sl_status_;                                                                     \
    } while (0)
