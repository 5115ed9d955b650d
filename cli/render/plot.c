/* Owns a figure's allocations until the figure is written. */
#include "cli/render/plot.h"

#include "cli/framework/messages.h"
#include "cli/framework/output.h"

#include <stdlib.h>

static void **allocations;
static size_t allocation_count;

static void *track_allocation(void *allocation) {
    allocations =
        cli_check_allocation(reallocarray(allocations, allocation_count + 1, sizeof *allocations));
    return allocations[allocation_count++] = cli_check_allocation(allocation);
}

void *cli_plot_allocate_array(size_t count, size_t element_size) {
    return track_allocation(calloc(count + 1, element_size));
}

const char *cli_plot_format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = cli_vformat_string(format, arguments);
    va_end(arguments);
    return track_allocation(text);
}

static sl_image_format get_image_format(const char *path) {
    sl_image_format format = SL_SVG;
    cli_check_status(sl_get_image_format(path, &format, &cli_error));
    return format;
}

void cli_plot_check_path(const char *path) {
    if (path)
        get_image_format(path);
    cli_output_check(path, NULL);
}

void cli_plot_write_figure(const sl_figure *figure, const char *path) {
    const sl_image_format format = get_image_format(path);
    cli_flush_stdout();
    cli_check_status(sl_figure_draw(figure, format, cli_output_open(path), &cli_error));
    cli_output_commit();
    while (allocation_count)
        free(allocations[--allocation_count]);
}
