/* The writer of each format. The network is fixed, and options->title and options->identifier are
 * not NULL. */
#pragma once

#include "sortlab/write.h"
#include "support/error.h"

typedef sortlab_status sl_write_format_fn(const sortlab_network *network,
                                          const sortlab_write_options *options, FILE *stream,
                                          sortlab_error *error);

sl_write_format_fn sl_write_text, sl_write_svg;
sl_write_format_fn sl_write_json, sl_write_layers, sl_write_colon, sl_write_libsortnetwork,
    sl_write_schedule;
sl_write_format_fn sl_write_c, sl_write_cuda, sl_write_verilog;

/* Writes a line comment with the network's title, dimensions and sort order. */
void sl_write_header_comment(const sortlab_network *network, const char *title, FILE *stream);
