/* Fuzzes the network file readers. The input is also used as the title of each drawing and code
 * format, to check escaping. */
#include "tests/fuzz/listings.h"

enum { MAX_DRAWN_CELLS = 256 };

/* Counts the tag delimiters of SVG output, or the line breaks of other output. An escaped title
 * adds none. */
static size_t count_delimiters(const sortlab_network *network, const char *format,
                               const char *title) {
    output_capture text;
    CHECK(sortlab_network_write(network, format, &(sortlab_write_options){.title = title},
                                start_capture(&text), NULL) == SORTLAB_OK);
    fclose(text.stream);
    const char *delimiters = strcmp(format, "svg") ? "\r\n" : "<>";
    size_t count = 0;
    for (const char *position = text.bytes; (position = strpbrk(position, delimiters)); position++)
        count++;
    free(text.bytes);
    return count;
}

static void check_title_escaping(const sortlab_network *network, const char *text, size_t size) {
    char *title = strndup(text, size);
    for (size_t i = 0; sortlab_format_at(i).name; i++) {
        const sortlab_format format = sortlab_format_at(i);
        if (format.kind != SORTLAB_LISTING)
            CHECK(count_delimiters(network, format.name, title) ==
                  count_delimiters(network, format.name, "title"));
    }
    free(title);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sortlab_network network;
    sortlab_error error = {""};
    if (!is_input_accepted(
            sortlab_network_read_text(&network, (const char *)data, size, "input", NULL, &error),
            &error)) {
        CHECK(!network.layers);
        return 0;
    }
    check_listing_round_trips(&network);
    if (network.wires * (network.depth + 1) <= MAX_DRAWN_CELLS)
        check_title_escaping(&network, (const char *)data, size);
    sortlab_network_free(&network);
    return 0;
}
