/* Support for --plot: path validation, storage for a figure, and writing it. */
#pragma once

#include "plots/figure.h"

/* Exits with an error if `path` is not writable or its extension is not an image format. Does
 * nothing if `path` is NULL. */
void cli_plot_check_path(const char *path);

/* Allocate storage that the next cli_plot_write_figure frees. Arrays are zero-initialized. */
void *cli_plot_allocate_array(size_t count, size_t element_size) __attribute__((returns_nonnull));
const char *cli_plot_format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Call after printing the results, so that they are not lost if gnuplot is missing. */
void cli_plot_write_figure(const sl_figure *figure, const char *path);
