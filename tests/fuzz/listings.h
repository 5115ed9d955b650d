/* The round-trip check shared by the network and schedule targets. */
#pragma once

#include "sortlab/read.h"
#include "sortlab/schedule.h"
#include "sortlab/write.h"
#include "tests/fuzz/fuzz.h"

/* Some formats cannot represent an empty layer. */
static bool is_equal_ignoring_empty_layers(const sortlab_network *a, const sortlab_network *b) {
    size_t b_index = 0;
    for (size_t i = 0; i < a->depth; i++) {
        const sortlab_layer layer = a->layers[i];
        if (layer.size == 0)
            continue;
        while (b_index < b->depth && b->layers[b_index].size == 0)
            b_index++;
        if (b_index == b->depth || b->layers[b_index].size != layer.size ||
            memcmp(b->layers[b_index++].comparators, layer.comparators,
                   layer.size * sizeof *layer.comparators) != 0)
            return false;
    }
    return a->wires == b->wires && a->size == b->size;
}

/* Writing a fixed network and reading it back preserves it, in every listing format that accepts
 * it. */
static void check_listing_round_trips(const sortlab_network *network) {
    for (size_t i = 0; sortlab_format_at(i).name; i++) {
        const sortlab_format format = sortlab_format_at(i);
        if (format.kind != SORTLAB_LISTING)
            continue;
        output_capture text;
        sortlab_error error = {""};
        const sortlab_status status =
            sortlab_network_write(network, format.name, NULL, start_capture(&text), &error);
        fclose(text.stream);
        if (is_input_accepted(status, &error)) {
            sortlab_network reloaded;
            const sortlab_schedule_options options = {.wires = network->wires};
            CHECK((strcmp(format.name, "schedule")
                       ? sortlab_network_read_text(&reloaded, text.bytes, text.size, "", NULL, NULL)
                       : sortlab_schedule_parse(&reloaded, text.bytes, options, NULL)) ==
                  SORTLAB_OK);
            CHECK(is_equal_ignoring_empty_layers(network, &reloaded));
            CHECK(reloaded.depth == network->depth ||
                  (strcmp(format.name, "json") != 0 && strcmp(format.name, "schedule") != 0));
            sortlab_network_free(&reloaded);
        } else {
            CHECK(text.size == 0);
        }
        free(text.bytes);
    }
}
