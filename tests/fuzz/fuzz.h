/* Utilities for the libFuzzer targets. Each .c file in this directory is one target; see
 * scripts/fuzz. */
#pragma once

#include "sortlab/status.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: check failed: %s\n", __FILE__, __LINE__, #condition);          \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* Returns whether `status` is SORTLAB_OK. A rejection must have an input-error status and a
 * message. */
static inline bool is_input_accepted(sortlab_status status, const sortlab_error *error) {
    CHECK(status == SORTLAB_OK ||
          ((status == SORTLAB_INVALID || status == SORTLAB_TOO_LARGE) && *error->message));
    return status == SORTLAB_OK;
}

/* An in-memory stream. After fclose, `bytes` is NUL-terminated and must be freed. */
typedef struct output_capture {
    FILE *stream;
    char *bytes;
    size_t size;
} output_capture;

static inline FILE *start_capture(output_capture *output) {
    output->stream = open_memstream(&output->bytes, &output->size);
    CHECK(output->stream);
    return output->stream;
}
