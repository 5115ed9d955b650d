/* The plot of `sortlab steps`: per job group, a panel of step histograms and, with --inversions,
 * a panel of mean inversions by step. */
#include "cli/commands/steps/plot.h"

#include "cli/render/numbers.h"
#include "cli/render/plot.h"

#include <math.h>

/* A panel with more bars is drawn with lines, because the bars would be too thin. */
enum { MAX_BAR_COUNT = 100 };

/* Leading histogram bins below this percentage are omitted. */
static const double MIN_VISIBLE_PERCENT = 0.01;

static sl_series make_histogram_series(const cli_steps_batch *batch, size_t job_index) {
    const sortlab_steps *result = &batch->results[job_index];
    sl_point *points = cli_plot_allocate_array(result->max_steps + 1, sizeof *points);
    size_t point_count = 0;
    for (size_t step = 0; step <= result->max_steps; step++) {
        const double percent = 100 * cli_compute_ratio(result->histogram[step], result->inputs);
        if (!point_count && step < result->max_steps && percent < MIN_VISIBLE_PERCENT)
            continue;
        sl_point *point = &points[point_count++];
        *point = (sl_point){.x = (double)step, .y = percent};
        if (batch->jobs[job_index].samples && percent > 0) {
            const cli_confidence_interval interval =
                cli_steps_compute_wilson_interval(result, step);
            point->low = 100 * interval.low;
            point->high = 100 * interval.high;
        }
    }
    return (sl_series){batch->labels[job_index], SL_BARS, points, point_count};
}

static sl_series make_inversion_series(const cli_steps_batch *batch, size_t job_index) {
    const sortlab_steps *result = &batch->results[job_index];
    sl_point *points = cli_plot_allocate_array(result->last_change + 1, sizeof *points);
    for (size_t step = 0; step <= result->last_change; step++)
        points[step] = (sl_point){.x = (double)step, .y = mpq_get_d(result->mean_inversions[step])};
    return (sl_series){batch->labels[job_index], SL_LINE_WITH_POINTS, points,
                       result->last_change + 1};
}

static sl_panel make_panel(const cli_steps_batch *batch, size_t first_job, bool shows_inversions) {
    const sortlab_steps_job *job = &batch->jobs[first_job];
    sl_series *series = cli_plot_allocate_array(batch->job_count, sizeof *series);
    size_t series_count = 0;
    double min_x = INFINITY, max_x = 0;
    for (size_t i = first_job; i < batch->job_count;
         i = cli_steps_find_next_in_group(batch, i), series_count++) {
        series[series_count] =
            shows_inversions ? make_inversion_series(batch, i) : make_histogram_series(batch, i);
        min_x = fmin(min_x, series[series_count].points[0].x);
        max_x = fmax(max_x, series[series_count].points[series[series_count].point_count - 1].x);
    }
    for (size_t i = 0; i < series_count && (max_x - min_x) * (double)series_count > MAX_BAR_COUNT;
         i++)
        series[i].style = SL_LINE_WITH_POINTS;
    return (sl_panel){.title = cli_plot_format_text(
                          "%s%s", cli_format_input_set(job->network->wires, job->letters).text,
                          !job->samples      ? ""
                          : shows_inversions ? " (estimate)"
                                             : " (estimate, with 95% intervals)"),
                      .x_label = "steps",
                      .y_label = shows_inversions ? "mean inversions left" : "% of the inputs",
                      .series = series,
                      .series_count = series_count};
}

void cli_steps_write_plot(const cli_steps_batch *batch, const char *path) {
    sl_panel *panels = cli_plot_allocate_array(2 * batch->job_count, sizeof *panels);
    size_t panel_count = 0;
    for (size_t first_job = 0; first_job < batch->job_count; first_job++) {
        if (!cli_steps_is_first_in_group(batch, first_job))
            continue;
        panels[panel_count++] = make_panel(batch, first_job, false);
        if (batch->jobs[first_job].inversions)
            panels[panel_count++] = make_panel(batch, first_job, true);
    }
    cli_plot_write_figure(&(sl_figure){.panels = panels, .panel_count = panel_count}, path);
}
