/**
 * @file
 * Writes a fixed network as a drawing, as a comparator listing for other tools, or as source code.
 */
#ifndef SORTLAB_WRITE_H
#define SORTLAB_WRITE_H

#include "sortlab/network.h"
#include "sortlab/values.h"

#include <stdio.h>

/** The maximum wire count of a drawing. */
enum { SORTLAB_MAX_DRAWN_WIRES = 1024 };

/** The options of sortlab_network_write. Zero selects the default for each field. */
typedef struct sortlab_write_options {
    const char *title; /**< Arbitrary text, which no format interprets as markup or code. */

    const int64_t *values; /**< Drawings: an input to trace through the network, or NULL. */
    /** Drawings: if not NULL, the value v is shown as labels[v], up to 31 bytes. */
    const char *const *labels;
    /** Drawings: if not 0, each layer is drawn on a grid of the wires with this many columns. */
    uint32_t fold_columns;
    bool snake; /**< With `fold_columns`: alternate grid rows run from right to left. */
    /** With `fold_columns`: if not 0, the 1-based index of the only step to draw. */
    size_t only_step;

    /** Code: the name of the function or module. NULL gives "sortN" for N wires. */
    const char *identifier;
    sortlab_value_type type; /**< Code: the type of the values. */
    bool pipelined;          /**< Verilog: inserts registers after each layer. */
} sortlab_write_options;

/** The category of an output format. */
typedef enum sortlab_format_kind {
    SORTLAB_DRAWING,
    SORTLAB_LISTING,
    SORTLAB_CODE
} sortlab_format_kind;

/** An output format. */
typedef struct sortlab_format {
    const char *name;   /**< The `format` argument of sortlab_network_write. */
    const char *ending; /**< The file extension, including the dot; or NULL. */
    sortlab_format_kind kind;
} sortlab_format;

/**
 * Enumerates the output formats.
 *
 * @param index The 0-based index of a format.
 * @return The format. Its `name` is NULL if `index` is past the last format.
 */
SORTLAB_API sortlab_format sortlab_format_at(size_t index);

/**
 * Writes a fixed network to a stream. On failure, nothing is written.
 *
 * @param network A fixed network. A listing stores only the comparators, so it requires
 *     network->largest_first to be false.
 * @param format The name of a format; see sortlab_format_at.
 * @param options The options, or NULL for the defaults.
 * @param stream The output stream. The caller must check it for write errors.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID if `format` is unknown, an option is invalid, or the network
 *     is not as required; SORTLAB_TOO_LARGE if a drawing exceeds 1024 wires or its limit on wires *
 *     depth; SORTLAB_NO_MEMORY.
 */
SORTLAB_API sortlab_status sortlab_network_write(const sortlab_network *network, const char *format,
                                                 const sortlab_write_options *options, FILE *stream,
                                                 sortlab_error *error);

#endif
