/* tbb::parallel_sort, and the parallel std::sort (section 4.3), which libstdc++ runs on TBB. */
#include "compare/particles/record.hpp"

#include <algorithm>
#include <execution>
#include <omp.h>
#include <tbb/global_control.h>
#include <tbb/parallel_sort.h>
#include <tbb/task_group.h>
#include <tbb/version.h>

namespace {

tbb::global_control create_thread_limit() {
    return {tbb::global_control::max_allowed_parallelism, size_t(omp_get_max_threads())};
}

/* If memory allocation or thread creation fails during TBB's initialization, TBB throws with a lock
 * held or a task queued, and later hangs or crashes. So initialize it outside any sort, and
 * terminate on failure, before TBB runs again. */
bool init_tbb() noexcept {
    const tbb::global_control thread_limit = create_thread_limit();
    tbb::task_group group;
    try {
        group.run([] {});
        group.wait();
    } catch (...) {
        std::terminate();
    }
    return true;
}

sortlab_status init_tbb_once(sl_trial * /*trial*/, sortlab_error * /*error*/) {
    [[maybe_unused]] static const bool is_initialized = init_tbb();
    return SORTLAB_OK;
}

template <typename Sort>
sortlab_status sort_with_thread_limit(const sl_trial *trial, sortlab_error *error,
                                      Sort sort_range) {
    const tbb::global_control thread_limit = create_thread_limit();
    return sl::sort_records(trial, error, sort_range);
}

sortlab_status run_tbb_sort(sl_trial *trial, sortlab_error *error) {
    return sort_with_thread_limit(trial, error, [](auto *begin, auto *end, auto less) {
        tbb::parallel_sort(begin, end, less);
    });
}

sortlab_status plan_parallel_std_sort(sl_trial *trial, sortlab_error *error) {
    /* libstdc++ implements it as a merge sort, with a buffer of the input's size. */
    trial->allocated_size = sl_get_workload_bytes(trial->workload);
    return sl::plan_comparison_sort(trial, error);
}

sortlab_status run_parallel_std_sort(sl_trial *trial, sortlab_error *error) {
    return sort_with_thread_limit(trial, error, [](auto *begin, auto *end, auto less) {
        std::sort(std::execution::par, begin, end, less);
    });
}

} // namespace

#define SL_TBB_VERSION                                                                             \
    "oneTBB " SL_STRINGIFY_VALUE(TBB_VERSION_MAJOR) "." SL_STRINGIFY_VALUE(TBB_VERSION_MINOR)

SL_DEFINE_SORTER(sl_tbb) = {sl::plan_comparison_sort, run_tbb_sort, SL_TBB_VERSION, init_tbb_once};
SL_DEFINE_SORTER(sl_std_sort_par) = {plan_parallel_std_sort, run_parallel_std_sort, SL_TBB_VERSION,
                                     init_tbb_once};
