/**
 * @file
 * Parses network files, including those of other tools. The format is detected from the content.
 */
#ifndef SORTLAB_READ_H
#define SORTLAB_READ_H

#include "sortlab/network.h"

#include <stdint.h>
#include <stdio.h>

/** The maximum size of a network file. */
enum { SORTLAB_MOST_FILE_BYTES = 64 << 20 };

/**
 * How the parser interpreted a file. Every field except `format` records an assumption, which an
 * application should report to its user if it is nonzero.
 */
typedef struct sortlab_reading {
    const char *format; /**< The name of the detected format. */
    /** Wires are 1-based: wire 0 is absent, and any declared wire count equals the highest wire. */
    bool counts_from_one;
    /** The number of a line of unlabeled numbers that was parsed as the counts header, or 0. */
    uint32_t count_line;
    /** The number of reversed pairs, such as 3:2, which the colon format parses as 2:3. */
    size_t turned_pairs;
    /** The number of the first line that was skipped as a title, or 0. */
    size_t title_line;
} sortlab_reading;

/**
 * Parses a fixed network from text.
 *
 * @param network Output. Release it with sortlab_network_free; on failure it is {0}.
 * @param text UTF-8 text, which need not be NUL-terminated.
 * @param length The length of `text` in bytes.
 * @param name The name of the input. Error messages start with it and the line number.
 * @param read_info Output: how the text was interpreted; may be NULL.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID if the text is malformed or the network is not fixed;
 *     SORTLAB_TOO_LARGE if SORTLAB_MOST_FILE_BYTES or a limit of network.h is exceeded;
 *     SORTLAB_NO_MEMORY.
 */
SORTLAB_API sortlab_status sortlab_network_read_text(sortlab_network *network, const char *text,
                                                     size_t length, const char *name,
                                                     sortlab_reading *read_info,
                                                     sortlab_error *error);

/**
 * Parses a fixed network from a stream.
 *
 * @param network Output. Release it with sortlab_network_free; on failure it is {0}.
 * @param stream Read to its end, or until SORTLAB_MOST_FILE_BYTES is exceeded. It is not closed.
 * @param name The name of the input. Error messages start with it and the line number.
 * @param read_info Output: how the text was interpreted; may be NULL.
 * @param error Receives the message on failure; may be NULL.
 * @return As for sortlab_network_read_text; also SORTLAB_IO if reading fails.
 */
SORTLAB_API sortlab_status sortlab_network_read(sortlab_network *network, FILE *stream,
                                                const char *name, sortlab_reading *read_info,
                                                sortlab_error *error);

#endif
