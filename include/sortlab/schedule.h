/**
 * @file
 * Builds networks from names and from the schedule notation.
 *
 * A schedule for n wires is a list of items, separated by commas or spaces:
 *
 *     line(D,even)  line(D,odd)    (i, i+D) for even or odd i; for an even D, the parity is
 *                                  that of i/g, where g is the largest power of two dividing D
 *     ring(D,even)  ring(D,odd)    the same, modulo n
 *     block(D,even) block(D,odd)   (i, i+D) for even or odd i/D
 *     cube(K)                      (i, i xor 2^K)
 *     mirror  mirror(B)            (i, n-1-i); or the same within each block of B wires
 *     [(0,1),(2,3)]                explicit pairs; the first wire receives the smaller value
 *     K1 K2 K2* K1+ K2+ S1 S2      the named layers
 *     ring  hybrid:2  batcher ...  a scheme or a network family
 *     file(PATH)                   the layers of a network file
 *     take(D, ...)                 the first D layers of a cyclically repeated list
 *     until(...)  repeat(...)      the cyclic parts of network.h
 *
 * A number may be written as n or n/K. For example, `hybrid` is "until(K1+,K2+), repeat(K1,K2*)".
 */
#ifndef SORTLAB_SCHEDULE_H
#define SORTLAB_SCHEDULE_H

#include "sortlab/network.h"

/** The parameters of sortlab_schedule_parse. */
typedef struct sortlab_schedule_options {
    uint32_t wires;   /**< The number of wires, n. */
    uint32_t jump;    /**< The comparator distance of K1+ and K2+: odd, or wires / 2. 0 means 3. */
    bool reads_files; /**< Allows file(PATH). */
} sortlab_schedule_options;

/**
 * Builds the network that a schedule describes.
 *
 * @param network Output. Release it with sortlab_network_free; on failure it is {0}.
 * @param text The schedule, NUL-terminated.
 * @param options The wire count and parser options.
 * @param error Receives the message, with the column in `text`, on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID for a syntax error, invalid options or an invalid layer;
 *     SORTLAB_TOO_LARGE if a limit of network.h is exceeded, or a number or the nesting depth is
 *     too large; SORTLAB_IO if file(PATH) cannot be read; SORTLAB_NO_MEMORY.
 */
SORTLAB_API sortlab_status sortlab_schedule_parse(sortlab_network *network, const char *text,
                                                  sortlab_schedule_options options,
                                                  sortlab_error *error);

/** A built-in scheme or network family. */
typedef struct sortlab_name {
    const char *name;    /**< For example "ring" or "hybrid:D". */
    const char *summary; /**< The schedule of a scheme, or a short description of a family. */
} sortlab_name;

/**
 * Enumerates the schemes and families that a schedule can name.
 *
 * @param index The 0-based index of an entry.
 * @return The entry. Its `name` is NULL if `index` is past the last entry.
 */
SORTLAB_API sortlab_name sortlab_schedule_name(size_t index);

#endif
