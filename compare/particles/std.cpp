/* std::sort on the whole input (section 4.1) and per bin (4.8 and 4.9), and std::stable_sort. */
#include "compare/harness/versions.hpp"
#include "compare/particles/bins.h"
#include "compare/particles/record.hpp"

#include <algorithm>
#include <thread>
#include <vector>

namespace {

sortlab_status sort_bin(const sl_trial *trial, char *bytes, uint32_t count) {
    sl::visit_records(trial, bytes, [&](auto *records) {
        std::sort(records, records + count, sl::key_less{sl_get_key_reader(trial)});
    });
    return SORTLAB_OK;
}

sortlab_status run_std_sort(sl_trial *trial, sortlab_error * /*error*/) {
    return sort_bin(trial, trial->out, uint32_t(trial->count));
}

sortlab_status plan_sort_by_id(sl_trial *trial, sortlab_error *error) {
    if (!trial->workload->has_ids)
        return SL_REJECT_TRIAL(error, "needs the paper's records, which have an id after the key");
    return sl::plan_comparison_sort(trial, error);
}

sortlab_status run_sort_by_id(sl_trial *trial, sortlab_error *error) {
    return sl::sort_records(trial, error, [](auto *begin, auto *end, sl::key_less less) {
        const auto get_key_and_id = [key_reader = less.key_reader](const auto &record) {
            return uint64_t(sl_read_bucket_index(key_reader, &record)) << 32 |
                   sl_load_key_bits(reinterpret_cast<const char *>(&record) + 4, 4);
        };
        std::sort(begin, end, [&](const auto &a, const auto &b) {
            return get_key_and_id(a) < get_key_and_id(b);
        });
    });
}

sortlab_status plan_stable_sort(sl_trial *trial, sortlab_error *error) {
    trial->allocated_size = sl_get_workload_bytes(trial->workload) / 2;
    return sl::plan_comparison_sort(trial, error);
}

sortlab_status run_stable_sort(sl_trial *trial, sortlab_error *error) {
    return sl::sort_records(trial, error, [](auto *begin, auto *end, auto less) {
        std::stable_sort(begin, end, less);
    });
}

sortlab_status plan_bin_sort(sl_trial *trial, sortlab_error *error) {
    SL_TRY(sl::validate_record_size(trial, error));
    return sl_plan_bins(trial, SL_CPU, SL_BINS_INPUT_COPY, error);
}

sortlab_status plan_thread_per_bin_sort(sl_trial *trial, sortlab_error *error) {
    constexpr uint32_t MAX_THREADS = 8192;
    if (trial->bin_count > MAX_THREADS)
        return SL_REJECT_TRIAL(error, "starts a thread a bin, and so takes at most %u bins",
                               MAX_THREADS);
    return plan_bin_sort(trial, error);
}

sortlab_status for_each_bin_with_threads(uint32_t bin_count, sl_bin_task *run_task, void *context,
                                         sortlab_error *error) {
    std::vector<std::thread> threads;
    const sortlab_status status = sl::catch_exceptions(error, [&] {
        for (uint32_t bin = 0; bin < bin_count; bin++)
            threads.emplace_back(run_task, context, bin);
    });
    for (std::thread &thread : threads)
        thread.join();
    return status;
}

sortlab_status run_thread_per_bin_sort(sl_trial *trial, sortlab_error *error) {
    return sl_sort_and_merge_bins(trial, sort_bin, for_each_bin_with_threads, error);
}

sortlab_status run_openmp_bin_sort(sl_trial *trial, sortlab_error *error) {
    return sl_sort_and_merge_bins(trial, sort_bin, nullptr, error);
}

} // namespace

SL_DEFINE_SORTER(sl_std_sort) = {sl::plan_comparison_sort, run_std_sort, SL_STD_VERSION};
SL_DEFINE_SORTER(sl_std_sort_by_id) = {plan_sort_by_id, run_sort_by_id, SL_STD_VERSION};
SL_DEFINE_SORTER(sl_std_stable_sort) = {plan_stable_sort, run_stable_sort, SL_STD_VERSION};
SL_DEFINE_SORTER(sl_bins_threads) = {plan_thread_per_bin_sort, run_thread_per_bin_sort,
                                     SL_STD_VERSION, sl_copy_input_on_cpu};
SL_DEFINE_SORTER(sl_bins_openmp) = {plan_bin_sort, run_openmp_bin_sort, SL_STD_VERSION,
                                    sl_copy_input_on_cpu};
