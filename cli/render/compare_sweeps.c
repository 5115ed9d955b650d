/* The tables of a sweep: the fastest sorter in each case, the speedup of each sortlab sorter over
 * its best peer, and the fitted scaling models. */
#include "cli/render/compare_sweeps.h"

#include "cli/render/compare_labels.h"
#include "cli/render/table.h"

#include <math.h>

static void print_scaling_models(const json_t *comparisons, const json_t *sorters,
                                 const json_t *group, int format, FILE *stream) {
    cli_table table = {0};
    FOR_EACH_RESULT(sorter, sorters) {
        sl_scaling_model model;
        if (!sl_is_same_group(sorter, group) || !sl_fit_scaling_model(comparisons, sorter, &model))
            continue;
        if (!table.column_count)
            cli_table_add_columns(&table, "sorter|time a record, fitted|t1, us|t2, ns");
        cli_table_add_cell(&table, "%s", sl_json_get_string(sorter, "name"));
        cli_table_add_cell(&table, "t1/N + t2%s", model.is_logarithmic ? " log2 N" : "");
        cli_table_add_cell(&table, "%s", cli_format_three_digits(model.t1 / 1e3).text);
        cli_table_add_cell(&table, "%s", cli_format_three_digits(model.t2).text);
    }
    if (!table.column_count)
        return;
    fputc('\n', stream);
    cli_table_print(&table, format, stream);
}

static bool is_sortlab_sorter_in_group(const json_t *sorter, const json_t *group) {
    return sl_is_same_group(sorter, group) && sl_json_has_string(sorter, "role", "sortlab");
}

typedef struct speedup_case {
    double speedup;
    const json_t *comparison, *sortlab_result, *peer;
} speedup_case;

static const json_t *find_fastest_sorter(const json_t *comparison, const json_t *group) {
    const json_t *fastest = sl_find_next_fastest(comparison, group, NULL);
    return sl_json_has_string(fastest, "role", "floor")
               ? sl_find_next_fastest(comparison, group, fastest)
               : fastest;
}

static void print_speedup_table(const json_t *comparisons, const json_t *sorters,
                                const json_t *group, int format, FILE *stream) {
    cli_table table = {0};
    const unsigned varying_fields = sl_find_varying_fields(comparisons);
    for (sl_case_field field = 0; field < SL_CASE_FIELD_COUNT; field++)
        if (varying_fields >> field & 1)
            cli_table_add_column(&table, "%s", sl_case_fields[field].heading);
    cli_table_add_columns(&table, "fastest|median ms|× copy");
    FOR_EACH_RESULT(sorter, sorters)
        if (is_sortlab_sorter_in_group(sorter, group))
            cli_table_add_column(&table, "%s", sl_json_get_string(sorter, "name"));

    speedup_case min_speedup_case = {.speedup = INFINITY};
    FOR_EACH_ITEM(comparison, comparisons) {
        const json_t *fastest = find_fastest_sorter(comparison, group);
        const double median_ms = sl_json_get_number(fastest, "median_ms");
        for (sl_case_field field = 0; field < SL_CASE_FIELD_COUNT; field++)
            if (varying_fields >> field & 1)
                cli_table_add_json_cell(&table, sl_get_case_value(comparison, field));
        cli_table_add_cell(&table, "%s", sl_json_get_string(fastest, "name"));
        cli_table_add_cell(&table, "%s", fastest ? cli_format_three_digits(median_ms).text : "");
        cli_table_add_cell(
            &table, "%s",
            cli_format_time_ratio(fastest, sl_find_result(comparison, group, "copy")).text);
        FOR_EACH_RESULT(sorter, sorters) {
            if (!is_sortlab_sorter_in_group(sorter, group))
                continue;
            const json_t *sortlab_result =
                sl_find_result(comparison, group, sl_json_get_string(sorter, "name"));
            const json_t *peer =
                sortlab_result ? sl_find_best_peer(comparison, sortlab_result) : NULL;
            const double speedup = sl_json_get_number(peer, "median_ms") /
                                   sl_json_get_number(sortlab_result, "median_ms");
            cli_table_add_cell(&table, "%s", cli_format_time_ratio(peer, sortlab_result).text);
            if (peer && speedup < min_speedup_case.speedup)
                min_speedup_case = (speedup_case){speedup, comparison, sortlab_result, peer};
        }
    }
    cli_table_print(&table, format, stream);
    if (min_speedup_case.peer)
        fprintf(stream,
                "\nUnder each of sortlab's sorts: its speed over that of the best peer with the "
                "same promises.\n"
                "The worst: %s, %s times %s, on %s.\n",
                sl_json_get_string(min_speedup_case.sortlab_result, "name"),
                cli_format_three_digits(min_speedup_case.speedup).text,
                sl_json_get_string(min_speedup_case.peer, "name"),
                cli_describe_workload(min_speedup_case.comparison, 0).text);
}

void cli_print_sweep(const json_t *comparisons, const json_t *sorters, const json_t *group,
                     int format, FILE *stream) {
    print_speedup_table(comparisons, sorters, group, format, stream);
    print_scaling_models(comparisons, sorters, group, format, stream);
}
