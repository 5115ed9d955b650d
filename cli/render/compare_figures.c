/* Builds the figure for an array of comparisons. The x axis is the first numeric field that varies
 * between the cases, or else the bin count if it varies; otherwise each panel is a bar chart ranked
 * by time. There is one panel per group and combination of the other varying fields. */
#include "cli/render/compare_figures.h"

#include "cli/framework/messages.h"
#include "cli/render/compare_labels.h"
#include "cli/render/plot.h"
#include "compare/report/statistics.h"
#include "support/arithmetic.h"

#include <math.h>
#include <stdlib.h>

/* Values of `axis` in addition to those of sl_case_field. */
enum { AXIS_BINS = SL_CASE_FIELD_COUNT, AXIS_RANKING };

static size_t count_results(const json_t *comparison) {
    return json_array_size(json_object_get(comparison, "results"));
}

static sl_point create_point(const json_t *result, double x, double scale) {
    const json_t *samples = json_object_get(result, "samples_ms");
    double *samples_ms = cli_plot_allocate_array(json_array_size(samples), sizeof *samples_ms);
    FOR_EACH_ITEM(sample, samples)
        samples_ms[sample_index] = json_number_value(sample);
    const sl_time_summary summary =
        sl_summarize_times(samples_ms, sl_max(json_array_size(samples), 1));
    return (sl_point){x, scale * sl_json_get_number(result, "median_ms"),
                      scale * summary.lower_quartile, scale * summary.upper_quartile};
}

/* Prefixes `name` with its section number if the sorter is from section 4 of Galyuzov's paper. */
static const char *format_name_with_section(const json_t *result, const char *name) {
    const char *section = sl_json_get_string(result, "section");
    return *section == '4' ? cli_plot_format_text("%s %s", section, name)
                           : cli_plot_format_text("%s", name);
}

static sl_panel create_ranking_panel(const json_t *comparison, const json_t *group) {
    static const char *const roles[][2] = {
        {"sortlab", "sortlab"}, {"peer", "other sorters"}, {"floor", "copy"}};
    const size_t capacity = count_results(comparison);
    const char **names = cli_plot_allocate_array(capacity, sizeof *names);
    sl_series *series = cli_plot_allocate_array(SL_LENGTH(roles), sizeof *series);
    sl_panel panel = {
        .y_label = "median time, ms, and quartiles", .categories = names, .series = series};
    for (size_t role = 0; role < SL_LENGTH(roles); role++) {
        sl_point *points = cli_plot_allocate_array(capacity, sizeof *points);
        size_t count = 0, category_index = 0;
        for (const json_t *result = NULL;
             (result = sl_find_next_fastest(comparison, group, result)); category_index++) {
            if (!sl_json_has_string(result, "role", roles[role][0]))
                continue;
            names[category_index] =
                format_name_with_section(result, cli_describe_sorter(result).text);
            points[count++] = create_point(result, (double)category_index, 1);
        }
        series[panel.series_count++] = (sl_series){roles[role][1], SL_BARS, points, count};
        panel.category_count = category_index;
    }
    return panel;
}

static sl_series create_fitted_series(const sl_scaling_model *model,
                                      const sl_series *measured_series) {
    enum { SEGMENT_COUNT = 48 };
    sl_point *points = cli_plot_allocate_array(SEGMENT_COUNT + 1, sizeof *points);
    const double min_x = measured_series->points[0].x,
                 max_x = measured_series->points[measured_series->point_count - 1].x;
    for (int i = 0; i <= SEGMENT_COUNT; i++) {
        const double count = min_x * pow(max_x / min_x, (double)i / SEGMENT_COUNT);
        points[i] = (sl_point){.x = count, .y = sl_predict_ns_per_record(model, count)};
    }
    return (sl_series){NULL, SL_FITTED_LINE, points, SEGMENT_COUNT + 1};
}

static int compare_points_by_x(const void *a, const void *b) {
    return (((const sl_point *)a)->x > ((const sl_point *)b)->x) -
           (((const sl_point *)a)->x < ((const sl_point *)b)->x);
}

static sl_series create_sorter_series(const json_t *cases, const json_t *sorter, unsigned axis,
                                      bool is_per_record) {
    const char *name = sl_json_get_string(sorter, "name");
    const json_t *first_case = json_array_get(cases, 0);
    sl_point *points =
        cli_plot_allocate_array(json_array_size(cases) + count_results(first_case), sizeof *points);
    size_t count = 0;
    if (axis == AXIS_BINS) {
        FOR_EACH_RESULT(result, first_case)
            if (sl_is_timed(result) && sl_is_same_group(result, sorter) &&
                sl_json_has_string(result, "name", name) && sl_json_get_number(result, "bins") > 0)
                points[count++] = create_point(result, sl_json_get_number(result, "bins"), 1);
    } else {
        FOR_EACH_ITEM(comparison, cases) {
            const json_t *best = sl_find_result(comparison, sorter, name);
            const double x = json_number_value(sl_get_case_value(comparison, axis));
            if (best && x > 0)
                points[count++] = create_point(best, x, is_per_record ? 1e6 / x : 1);
        }
    }
    qsort(points, count, sizeof *points, compare_points_by_x);
    return (sl_series){format_name_with_section(sorter, name), SL_LINE_WITH_POINTS, points, count};
}

static sl_panel create_line_panel(const json_t *cases, const json_t *sorters, const json_t *group,
                                  unsigned axis) {
    /* The number workload plots the total time, as Parikh's figures do. */
    const bool is_per_record = axis == SL_FIELD_RECORD_COUNT && !*sl_json_get_string(group, "type");
    sl_series *series = cli_plot_allocate_array(2 * count_results(sorters), sizeof *series);
    size_t count = 0;
    bool has_fits = false;
    FOR_EACH_RESULT(sorter, sorters) {
        if (!sl_is_same_group(sorter, group))
            continue;
        sl_series *curve = &series[count++];
        *curve = create_sorter_series(cases, sorter, axis, is_per_record);
        sl_scaling_model model;
        if (is_per_record && sl_fit_scaling_model(cases, sorter, &model)) {
            curve->style = SL_POINTS;
            series[count++] = create_fitted_series(&model, curve);
            has_fits = true;
        }
    }
    const char *x_label =
        axis == AXIS_BINS ? "Nbin, the number of bins" : sl_case_fields[axis].axis_label;
    return (sl_panel){.x_label = has_fits ? cli_plot_format_text("%s (dashed: the fit)", x_label)
                                          : x_label,
                      .y_label = is_per_record ? "median time a record, ns, and quartiles"
                                               : "median time, ms, and quartiles",
                      .is_log_x = true,
                      .series = series,
                      .series_count = count};
}

static unsigned select_x_axis(const json_t *comparisons, unsigned varying_fields) {
    for (unsigned field = 0; field < SL_CASE_FIELD_COUNT; field++)
        if (varying_fields >> field & 1 && sl_case_fields[field].axis_label)
            return field;
    const json_t *first_case = json_array_get(comparisons, 0);
    FOR_EACH_RESULT(result, first_case)
        if (sl_is_timed(result) &&
            sl_find_result(first_case, result, sl_json_get_string(result, "name")) != result)
            return AXIS_BINS;
    return AXIS_RANKING;
}

/* Returns a new array of arrays of cases. The cases in each have equal values for the fields in
 * `field_mask`. */
static json_t *partition_cases(const json_t *comparisons, unsigned field_mask) {
    json_t *partitions = json_array();
    FOR_EACH_ITEM(comparison, comparisons) {
        size_t partition_index = 0;
        while (partition_index < json_array_size(partitions) &&
               sl_find_differing_fields(
                   json_array_get(json_array_get(partitions, partition_index), 0), comparison) &
                   field_mask)
            partition_index++;
        if (partition_index == json_array_size(partitions))
            json_array_append_new(partitions, json_array());
        json_array_append(json_array_get(partitions, partition_index), (json_t *)comparison);
    }
    return partitions;
}

static bool has_points(const sl_panel *panel) {
    for (size_t i = 0; i < panel->series_count; i++)
        if (panel->series[i].point_count)
            return true;
    return false;
}

bool cli_plot_comparisons(const json_t *comparisons, const char *path) {
    const unsigned varying_fields = sl_find_varying_fields(comparisons);
    const unsigned axis = select_x_axis(comparisons, varying_fields),
                   panel_fields = varying_fields & ~(1U << axis);
    json_t *partitions = partition_cases(comparisons, panel_fields),
           *sorters = sl_collect_timed_sorters(comparisons);
    sl_panel *panels = cli_plot_allocate_array(json_array_size(partitions) * count_results(sorters),
                                               sizeof *panels);
    const cli_label title = cli_describe_workload(json_array_get(comparisons, 0), varying_fields);
    sl_figure figure = {.title = title.text, .panels = panels};
    FOR_EACH_RESULT(group, sorters) {
        if (!sl_is_first_in_group(sorters, group))
            continue;
        FOR_EACH_ITEM(cases, partitions) {
            const json_t *first_case = json_array_get(cases, 0);
            sl_panel panel = axis == AXIS_RANKING ? create_ranking_panel(first_case, group)
                                                  : create_line_panel(cases, sorters, group, axis);
            panel.title = cli_plot_format_text(
                "%s%s%s", cli_describe_fields(first_case, panel_fields).text,
                panel_fields ? "; " : "", cli_describe_group(sorters, group).text);
            panel.is_log_y = true;
            if (has_points(&panel))
                panels[figure.panel_count++] = panel;
        }
    }
    if (figure.panel_count)
        cli_plot_write_figure(&figure, path);
    else
        cli_print_note("nothing to plot in %s: no sorter was timed", path);
    json_decref(partitions);
    json_decref(sorters);
    return figure.panel_count;
}
