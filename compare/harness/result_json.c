/* Builds one result object. Its keys and role names are part of the saved format. */
#include "compare/harness/result_json.h"

#include "compare/report/statistics.h"

static void set_field(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

static void add_measurements(json_t *result, const sl_sorter_entry *entry) {
    const sl_trial *trial = &entry->trial;
    json_t *samples = json_array();
    for (unsigned i = 0; i < entry->sample_count; i++)
        json_array_append_new(samples, json_real(entry->samples_ms[i]));
    const sl_time_summary summary = sl_summarize_times(entry->samples_ms, entry->sample_count);
    const size_t scratch_bytes =
        trial->scratch_size + trial->allocated_size - trial->harness_scratch_size;
    const size_t output_bytes =
        entry->sorter->traits & SL_IN_PLACE ? 0 : sl_get_workload_bytes(trial->workload);
    set_field(result, "median_ms", json_real(summary.median));
    set_field(result, "mean_ms", json_real(summary.mean));
    set_field(result, "deviation_ms", json_real(summary.standard_deviation));
    set_field(result, "ci95_ms", json_real(summary.ci95));
    set_field(result, "samples_ms", samples);
    set_field(result, "scratch_bytes", json_integer((json_int_t)scratch_bytes));
    set_field(result, "extra_bytes",
              json_integer((json_int_t)scratch_bytes + (json_int_t)output_bytes));
    set_field(result, "stable",
              json_boolean(!entry->is_unstable || entry->sorter->traits & SL_COPY_BASELINE));
    set_field(result, "verified", json_true());
}

json_t *sl_create_result_json(const sl_sorter_entry *entry) {
    const sl_sorter *sorter = entry->sorter;
    const unsigned traits = sorter->traits;
    json_t *result =
        json_pack("{ss ss ss* ss ss* ss sb sb sb sb}", "name", sorter->name, "device",
                  sorter->device == SL_GPU ? "gpu" : "cpu", "section", sorter->section, "about",
                  sorter->description, "version", sorter->ops ? sorter->ops->version : NULL, "role",
                  traits & SL_COPY_BASELINE  ? "floor"
                  : traits & SL_FROM_SORTLAB ? "sortlab"
                                             : "peer",
                  "promises_stable", (traits & SL_STABLE) != 0, "in_place",
                  (traits & SL_IN_PLACE) != 0, "keys_beside", (traits & SL_SEPARATE_KEYS) != 0,
                  "compares", (traits & SL_COMPARISON_SORT) != 0);
    if (entry->trial.bin_count)
        set_field(result, "bins", json_integer(entry->trial.bin_count));
    if (entry->is_skipped) {
        set_field(result, "skipped", json_string(entry->skip_reason.message));
    } else if (entry->verification_error) {
        set_field(result, "verified", json_false());
        set_field(result, "fault", json_string(entry->verification_error));
    } else {
        add_measurements(result, entry);
    }
    return result;
}
