/* Validates the parsed comparators of a file and converts them to a network. */
#include "networks/formats/listing.h"

#include "networks/validate.h"
#include "support/arithmetic.h"

#include <stdlib.h>

sortlab_status sl_append_listing_entry(sl_listing *listing, sl_parsed_comparator entry) {
    if (listing->entry_count == listing->capacity) {
        listing->capacity = 2 * listing->capacity + 256;
        sl_parsed_comparator *entries =
            reallocarray(listing->entries, listing->capacity, sizeof *entries);
        if (!entries)
            return SL_OUT_OF_MEMORY(listing->error);
        listing->entries = entries;
    }
    listing->entries[listing->entry_count++] = entry;
    listing->error_line = entry.line;
    /* The numbering may be 1-based, so a wire index may equal SORTLAB_MOST_WIRES. */
    return sl_validate_wire_count(sl_max(sl_max(entry.comparator.min, entry.comparator.max), 1),
                                  listing->error);
}

sl_wire_range sl_find_wire_range(const sl_listing *listing) {
    sl_wire_range range = {UINT32_MAX, 0};
    for (size_t i = 0; i < listing->entry_count; i++) {
        const sortlab_comparator comparator = listing->entries[i].comparator;
        range.min = (uint32_t)sl_min(range.min, sl_min(comparator.min, comparator.max));
        range.max = (uint32_t)sl_max(range.max, sl_max(comparator.min, comparator.max));
    }
    return range;
}

/* Converts the entries to 0-based wires. The file is 1-based if it has no wire 0 and any declared
 * wire count equals its highest wire. */
static sortlab_status resolve_wire_numbering(sl_listing *listing, uint32_t *wire_count) {
    const uint32_t declared_count = listing->declared_wire_count.count;
    if (!declared_count && listing->entry_count == 0)
        return SL_FAIL_AT_LINE(listing, 0, "the file contains no comparators");
    const sl_wire_range range = sl_find_wire_range(listing);
    const bool is_one_based =
        listing->entry_count && range.min > 0 && (!declared_count || range.max == declared_count);
    listing->read_info.counts_from_one = is_one_based;
    *wire_count = declared_count ? declared_count : range.max + !is_one_based;
    for (size_t i = 0; i < listing->entry_count; i++) {
        sl_parsed_comparator *entry = &listing->entries[i];
        entry->comparator.min -= is_one_based;
        entry->comparator.max -= is_one_based;
        const uint32_t max_wire = (uint32_t)sl_max(entry->comparator.min, entry->comparator.max);
        if (entry->comparator.min == entry->comparator.max)
            return SL_FAIL_AT_LINE(listing, entry->line, "a wire is compared with itself");
        if (max_wire >= *wire_count)
            return SL_FAIL_AT_LINE(
                listing, entry->line,
                "wire %u is out of range: line %u declares %u wires, numbered from 0", max_wire,
                listing->declared_wire_count.line, declared_count);
        listing->error_line = entry->line;
        SL_TRY(sl_validate_wire_count((uint64_t)max_wire + 1, listing->error));
    }
    return SORTLAB_OK;
}

static sortlab_status validate_declared_size(sl_listing *listing, uint32_t wire_count) {
    const sl_declared_count declared_counts[] = {listing->declared_comparator_count,
                                                 listing->declared_size};
    for (size_t i = 0; i < SL_LENGTH(declared_counts); i++)
        if (declared_counts[i].line && declared_counts[i].count != listing->entry_count &&
            (i == 0 || declared_counts[i].count != wire_count))
            return SL_FAIL_AT_LINE(listing, declared_counts[i].line,
                                   "declares %u comparators, but the file has %zu",
                                   declared_counts[i].count, listing->entry_count);
    return SORTLAB_OK;
}

static sortlab_status add_explicit_layers(const sl_listing *listing,
                                          const sortlab_comparator *comparators,
                                          sortlab_network *network) {
    size_t begin = 0;
    while (begin < listing->entry_count || network->depth < listing->explicit_layer_count) {
        const size_t layer =
            listing->explicit_layer_count ? network->depth : listing->entries[begin].layer;
        size_t end = begin;
        while (end < listing->entry_count && listing->entries[end].layer == layer)
            end++;
        SL_TRY(sortlab_network_add_layer(network, SORTLAB_PREFIX, comparators + begin, end - begin,
                                         listing->error));
        begin = end;
    }
    return SORTLAB_OK;
}

sortlab_status sl_convert_listing_to_network(sl_listing *listing, sortlab_network *network) {
    uint32_t wire_count = 0;
    SL_TRY(resolve_wire_numbering(listing, &wire_count));
    SL_TRY(validate_declared_size(listing, wire_count));
    listing->error_line = 0;
    sortlab_comparator *comparators = calloc(listing->entry_count + 1, sizeof *comparators);
    if (!comparators)
        return SL_OUT_OF_MEMORY(listing->error);
    for (size_t i = 0; i < listing->entry_count; i++)
        comparators[i] = listing->entries[i].comparator;
    network->wires = wire_count;
    sortlab_status status =
        listing->has_layers ? add_explicit_layers(listing, comparators, network) : SORTLAB_INVALID;
    /* If an explicit layer uses a wire twice, treat the file as a flat list of comparators. */
    if (status == SORTLAB_INVALID) {
        sortlab_network_free(network);
        network->wires = wire_count;
        status = sortlab_network_add_comparators(network, comparators, listing->entry_count,
                                                 listing->error);
    }
    free(comparators);
    return status;
}
