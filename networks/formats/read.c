/* Reads a network from a stream or a buffer, and prefixes errors with the file name and line. */
#include "networks/formats/detect_format.h"
#include "sortlab/load.h"
#include "support/arithmetic.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static sortlab_status build_network(sl_listing *listing, sortlab_network *network,
                                    sortlab_schedule_options options, sortlab_load_info *info) {
    const uint32_t declared_wire_count = listing->declared_wire_count.count;
    info->has_intrinsic_wire_count = !listing->schedule || declared_wire_count;
    if (!listing->schedule)
        return sl_convert_listing_to_network(listing, network);
    listing->read_info.format = "schedule";
    listing->error_line = listing->schedule_line;
    options.wires = declared_wire_count ? declared_wire_count : options.wires;
    options.reads_files = false;
    if (!options.wires)
        return SL_FAIL(listing->error, SORTLAB_INVALID,
                       "a schedule needs the number of wires, such as a line 'n = 16' before it");
    sortlab_load_info schedule_info;
    const sortlab_status status = sortlab_network_load_schedule(
        network, listing->schedule, (sortlab_load_options){.schedule = options}, &schedule_info,
        listing->error);
    info->jump = schedule_info.jump;
    return status;
}

static sortlab_status read_text(sortlab_network *network, const char *text, size_t length,
                                const char *name, sortlab_schedule_options options,
                                sortlab_reading *read_info, sortlab_load_info *info,
                                sortlab_error *error) {
    *network = (sortlab_network){0};
    if (length > SORTLAB_MOST_FILE_BYTES)
        return SL_FAIL(error, SORTLAB_TOO_LARGE, "%s: a network file can have at most %d MiB", name,
                       SORTLAB_MOST_FILE_BYTES >> 20);
    if (memchr(text, 0, length))
        return SL_FAIL(error, SORTLAB_INVALID,
                       "%s: this is not UTF-8 text; if it is UTF-16, save it again as UTF-8", name);
    char *terminated_text = strndup(text, length);
    if (!terminated_text)
        return SL_OUT_OF_MEMORY(error);
    sortlab_error cause;
    sl_listing listing = {.error = &cause};
    sortlab_status status = sl_read_listing(&listing, terminated_text);
    if (status == SORTLAB_OK)
        status = build_network(&listing, network, options, info);
    free(listing.entries);
    free(listing.schedule);
    free(terminated_text);
    if (read_info)
        *read_info = listing.read_info;
    if (status == SORTLAB_OK)
        return status;
    sortlab_network_free(network);
    return listing.error_line
               ? SL_FAIL(error, status, "%s, line %u: %s", name, listing.error_line, cause.message)
               : SL_FAIL(error, status, "%s: %s", name, cause.message);
}

static sortlab_status read_stream(sortlab_network *network, FILE *stream, const char *name,
                                  sortlab_schedule_options options, sortlab_reading *read_info,
                                  sortlab_load_info *info, sortlab_error *error) {
    *network = (sortlab_network){0};
    char *text = NULL;
    size_t length = 0, capacity = 0;
    while (length == capacity && length <= SORTLAB_MOST_FILE_BYTES) {
        capacity = sl_min(4 * capacity + 16384, SORTLAB_MOST_FILE_BYTES + 1);
        char *resized_text = realloc(text, capacity);
        if (!resized_text) {
            free(text);
            return SL_OUT_OF_MEMORY(error);
        }
        text = resized_text;
        length += fread(text + length, 1, capacity - length, stream);
    }
    const sortlab_status status =
        ferror(stream) ? SL_FAIL(error, SORTLAB_IO, "cannot read %s: %s", name, strerror(errno))
                       : read_text(network, text, length, name, options, read_info, info, error);
    free(text);
    return status;
}

sortlab_status sortlab_network_load_stream(sortlab_network *network, FILE *stream, const char *name,
                                           sortlab_load_options options, sortlab_load_info *info,
                                           sortlab_error *error) {
    sortlab_load_info result = {0};
    const sortlab_status status =
        read_stream(network, stream, name, options.schedule, &result.read_info, &result, error);
    if (info)
        *info = result;
    return status;
}

static sortlab_status require_fixed_network(sortlab_network *network, const char *name,
                                            sortlab_error *error) {
    if (sortlab_network_is_fixed(network))
        return SORTLAB_OK;
    sortlab_network_free(network);
    return SL_FAIL(error, SORTLAB_INVALID,
                   "%s: the schedule repeats, but a fixed network is expected; pass file(PATH) to "
                   "sortlab_schedule_parse instead",
                   name);
}

sortlab_status sortlab_network_read_text(sortlab_network *network, const char *text, size_t length,
                                         const char *name, sortlab_reading *read_info,
                                         sortlab_error *error) {
    SL_TRY(read_text(network, text, length, name, (sortlab_schedule_options){0}, read_info,
                     &(sortlab_load_info){0}, error));
    return require_fixed_network(network, name, error);
}

sortlab_status sortlab_network_read(sortlab_network *network, FILE *stream, const char *name,
                                    sortlab_reading *read_info, sortlab_error *error) {
    SL_TRY(read_stream(network, stream, name, (sortlab_schedule_options){0}, read_info,
                       &(sortlab_load_info){0}, error));
    return require_fixed_network(network, name, error);
}
