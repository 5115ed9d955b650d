/* The table of output formats, and the validation and dispatch of sortlab_network_write. */
#include "networks/formats/identifiers.h"
#include "networks/formats/writers.h"
#include "networks/validate.h"
#include "support/arithmetic.h"
#include "support/value_types.h"

#include <string.h>

static const struct {
    sortlab_format descriptor;
    sl_write_format_fn *write;
} formats[] = {
    {{"text", NULL, SORTLAB_DRAWING}, sl_write_text},
    {{"svg", ".svg", SORTLAB_DRAWING}, sl_write_svg},
    {{"json", ".json", SORTLAB_LISTING}, sl_write_json},
    {{"layers", NULL, SORTLAB_LISTING}, sl_write_layers},
    {{"colon", ".cn", SORTLAB_LISTING}, sl_write_colon},
    {{"libsortnetwork", ".sn", SORTLAB_LISTING}, sl_write_libsortnetwork},
    {{"schedule", NULL, SORTLAB_LISTING}, sl_write_schedule},
    {{"c", ".c", SORTLAB_CODE}, sl_write_c},
    {{"cuda", ".cu", SORTLAB_CODE}, sl_write_cuda},
    {{"verilog", ".v", SORTLAB_CODE}, sl_write_verilog},
};

sortlab_format sortlab_format_at(size_t index) {
    return index < SL_LENGTH(formats) ? formats[index].descriptor : (sortlab_format){0};
}

void sl_write_header_comment(const sortlab_network *network, const char *title, FILE *stream) {
    /* The prefix prevents the title from forming a directive such as "synthesis translate_off". The
     * suffix prevents a trailing backslash from continuing the comment. */
    fputs("// Written by sortlab from ", stream);
    for (; *title; title++)
        fputc(*title >= ' ' && *title <= '~' ? *title : '_', stream);
    fprintf(stream, ": %u wires, %zu comparators, %zu layers, %s first.\n", network->wires,
            network->size, network->depth, network->largest_first ? "largest" : "smallest");
}

sortlab_status sortlab_network_write(const sortlab_network *network, const char *format,
                                     const sortlab_write_options *options, FILE *stream,
                                     sortlab_error *error) {
    SL_TRY(sl_validate_fixed(network, error));
    char default_identifier[16];
    snprintf(default_identifier, sizeof default_identifier, "sort%u", network->wires);
    sortlab_write_options resolved_options = options ? *options : (sortlab_write_options){0};
    resolved_options.title = resolved_options.title ? resolved_options.title : "network";
    resolved_options.identifier =
        resolved_options.identifier ? resolved_options.identifier : default_identifier;
    SL_TRY(sl_validate_identifier(resolved_options.identifier, format, error));
    SL_TRY(sl_validate_value_type(resolved_options.type, error));
    for (size_t i = 0; i < SL_LENGTH(formats); i++) {
        if (strcmp(format, formats[i].descriptor.name) != 0)
            continue;
        if (network->largest_first && formats[i].descriptor.kind == SORTLAB_LISTING)
            return SL_FAIL(error, SORTLAB_INVALID,
                           "the %s format cannot store descending order (network->largest_first); "
                           "select the order when the file is used",
                           format);
        return formats[i].write(network, &resolved_options, stream, error);
    }
    return SL_FAIL(error, SORTLAB_INVALID, "unknown format '%s'", format);
}
