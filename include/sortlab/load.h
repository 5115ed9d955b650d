/**
 * @file
 * Loads a network from user input, as the sortlab command does.
 *
 * A schedule can contain file(PATH), and a file can contain a schedule. These calls extend
 * sortlab_schedule_parse and sortlab_network_read: they accept both kinds of nesting, allow
 * repeating schedules in files, and report which files and options the result depends on.
 */
#ifndef SORTLAB_LOAD_H
#define SORTLAB_LOAD_H

#include "sortlab/read.h"
#include "sortlab/schedule.h"

/** The parameters of both load calls. */
typedef struct sortlab_load_options {
    /** Applies to the schedule text, or to a schedule in the file. A wire count declared in a file
     * overrides schedule.wires. A schedule in a file can never contain file(PATH). */
    sortlab_schedule_options schedule;

    /** If not NULL, called after each file(PATH) item has been read. `path` and `read_info` are
     * valid only during the call. */
    void (*on_file_read)(void *context, const char *path, const sortlab_reading *read_info);
    void *context; /**< Passed to on_file_read. */
} sortlab_load_options;

/** What a loaded network depends on. */
typedef struct sortlab_load_info {
    /** The distance of the diagonal layers K1+ and K2+; 0 if the network has none. */
    uint32_t jump;

    /** The stream determined the wire count, so options.schedule.wires was not used. Always false
     * for sortlab_network_load_schedule. */
    bool has_intrinsic_wire_count;

    /** How the stream was interpreted. All zero for sortlab_network_load_schedule. */
    sortlab_reading read_info;
} sortlab_load_info;

/**
 * Builds a network from a name or a schedule; see sortlab/schedule.h for the notation.
 *
 * @param network Output. Release it with sortlab_network_free; on failure it is {0}.
 * @param text The NUL-terminated schedule.
 * @param options options.schedule.wires is required.
 * @param info Output, meaningful on success. May be NULL.
 * @param error Receives the message, with the column in `text`, on failure; may be NULL.
 * @return The statuses of sortlab_schedule_parse.
 */
SORTLAB_API sortlab_status sortlab_network_load_schedule(sortlab_network *network, const char *text,
                                                         sortlab_load_options options,
                                                         sortlab_load_info *info,
                                                         sortlab_error *error);

/**
 * Reads a network file in any supported format, including a repeating schedule.
 *
 * @param network Output. Release it with sortlab_network_free; on failure it is {0}.
 * @param stream Read to its end, up to SORTLAB_MOST_FILE_BYTES, and left open.
 * @param name The file name to use in messages.
 * @param options options.schedule.wires is required only for a schedule that declares no wire
 *     count.
 * @param info Output, meaningful on success. May be NULL.
 * @param error Receives the message, with `name` and the line, on failure; may be NULL.
 * @return The statuses of sortlab_network_read.
 */
SORTLAB_API sortlab_status sortlab_network_load_stream(sortlab_network *network, FILE *stream,
                                                       const char *name,
                                                       sortlab_load_options options,
                                                       sortlab_load_info *info,
                                                       sortlab_error *error);

#endif
