/* Writers of the formats that list comparators: json, layers, schedule, colon, libsortnetwork. */
#include "networks/formats/writers.h"

typedef struct delimiter_set {
    const char *layer_prefix, *layer_suffix, *layer_separator;
    const char *pair_prefix, *wire_separator, *pair_suffix, *pair_separator;
} delimiter_set;

/* An empty layer is omitted unless the format encloses each layer in brackets. */
static void write_pairs(const sortlab_network *network, delimiter_set delimiters, FILE *stream) {
    const char *separator = "";
    for (size_t step = 0; step < network->depth; step++) {
        const sortlab_layer layer = network->layers[step];
        if (layer.size == 0 && *delimiters.layer_prefix != '[')
            continue;
        fprintf(stream, "%s%s", separator, delimiters.layer_prefix);
        for (size_t i = 0; i < layer.size; i++)
            fprintf(stream, "%s%s%u%s%u%s", i ? delimiters.pair_separator : "",
                    delimiters.pair_prefix, layer.comparators[i].min, delimiters.wire_separator,
                    layer.comparators[i].max, delimiters.pair_suffix);
        fputs(delimiters.layer_suffix, stream);
        separator = delimiters.layer_separator;
    }
    fputc('\n', stream);
}

/* Readers infer the wire count from the pairs, which fails if the first or last wire is unused. */
static void write_wire_count_if_ambiguous(const sortlab_network *network, FILE *stream) {
    bool uses_first_wire = false, uses_last_wire = false;
    for (size_t step = 0; step < network->depth; step++)
        for (size_t i = 0; i < network->layers[step].size; i++) {
            const sortlab_comparator comparator = network->layers[step].comparators[i];
            uses_first_wire |= comparator.min == 0 || comparator.max == 0;
            uses_last_wire |=
                comparator.min == network->wires - 1 || comparator.max == network->wires - 1;
        }
    if (!uses_first_wire || !uses_last_wire)
        fprintf(stream, "# wires: %u\n", network->wires);
}

/* Writes one layer per line, as SorterHunter does. Jansson cannot produce that layout, and the
 * values are all numbers, so nothing needs escaping. */
sortlab_status sl_write_json(const sortlab_network *network, const sortlab_write_options *options,
                             FILE *stream, sortlab_error *error) {
    (void)options, (void)error;
    fprintf(stream, "{\n  \"N\": %u,\n  \"L\": %zu,\n  \"D\": %zu,\n  \"layer_sizes\": [",
            network->wires, network->size, network->depth);
    for (size_t step = 0; step < network->depth; step++)
        fprintf(stream, "%s%zu", step ? ", " : "", network->layers[step].size);
    fputs("],\n  \"nw\": [\n", stream);
    write_pairs(network, (delimiter_set){"    ", "", ",\n", "[", ",", "]", ", "}, stream);
    fputs("  ]\n}\n", stream);
    return SORTLAB_OK;
}

sortlab_status sl_write_layers(const sortlab_network *network, const sortlab_write_options *options,
                               FILE *stream, sortlab_error *error) {
    (void)options, (void)error;
    write_wire_count_if_ambiguous(network, stream);
    write_pairs(network, (delimiter_set){"[", "]", "\n", "(", ",", ")", ","}, stream);
    return SORTLAB_OK;
}

sortlab_status sl_write_schedule(const sortlab_network *network,
                                 const sortlab_write_options *options, FILE *stream,
                                 sortlab_error *error) {
    (void)options, (void)error;
    if (network->depth == 0)
        fputs("take(0,K1)", stream);
    write_pairs(network, (delimiter_set){"[", "]", ",", "(", ",", ")", ","}, stream);
    return SORTLAB_OK;
}

sortlab_status sl_write_colon(const sortlab_network *network, const sortlab_write_options *options,
                              FILE *stream, sortlab_error *error) {
    (void)options;
    if (network->unsorting_depth)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "the colon format cannot store descending comparators; use json, layers or "
                       "libsortnetwork");
    write_wire_count_if_ambiguous(network, stream);
    write_pairs(network, (delimiter_set){"", "", "\n", "", ":", "", ","}, stream);
    return SORTLAB_OK;
}

sortlab_status sl_write_libsortnetwork(const sortlab_network *network,
                                       const sortlab_write_options *options, FILE *stream,
                                       sortlab_error *error) {
    (void)options, (void)error;
    fprintf(stream, "Inputs: %u\n\n", network->wires);
    write_pairs(network, (delimiter_set){"", "\n", "\n", "", " ", "", "\n"}, stream);
    return SORTLAB_OK;
}
