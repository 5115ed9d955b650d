/* Record types for the C++ peers. Their templates need the record size at compile time, so they are
 * instantiated for each size in SL_PEER_RECORD_SIZES. */
#pragma once

#include "compare/build.h"
#include "compare/harness/exceptions.hpp"
#include "compare/particles/key_reader.h"

#include <type_traits>
#include <utility>

#ifdef __CUDACC__
#define SL_PEER_HOST_DEVICE __host__ __device__
#else
#define SL_PEER_HOST_DEVICE
#endif

namespace sl {

using record_sizes = std::index_sequence<SL_PEER_RECORD_SIZES>;

template <size_t SIZE> struct record {
    using word = std::conditional_t<SIZE % 8 == 0, uint64_t,
                                    std::conditional_t<SIZE % 4 == 0, uint32_t, uint8_t>>;
    word words[SIZE / sizeof(word)];
};

struct key_less {
    sl_key_reader key_reader;
    template <typename Record>
    SL_PEER_HOST_DEVICE bool operator()(const Record &a, const Record &b) const {
        return sl_read_bucket_index(key_reader, &a) < sl_read_bucket_index(key_reader, &b);
    }
};

template <typename Callback, size_t... SIZES>
bool dispatch_record_size(size_t size, Callback callback, std::index_sequence<SIZES...> /*sizes*/) {
    return ((size == SIZES && (callback(static_cast<record<SIZES> *>(nullptr)), true)) || ...);
}

/* Calls callback(records), where `records` is `bytes` cast to the workload's record type. Does
 * nothing for a size that validate_record_size rejects. */
template <typename Callback>
void visit_records(const sl_trial *trial, char *bytes, Callback callback) {
    dispatch_record_size(
        trial->workload->layout.size,
        [&](auto *type_tag) { callback(reinterpret_cast<decltype(type_tag)>(bytes)); },
        record_sizes{});
}

inline sortlab_status validate_record_size(const sl_trial *trial, sortlab_error *error) {
    const size_t size = trial->workload->layout.size;
    if (!dispatch_record_size(
            size, [](auto * /*type*/) {}, record_sizes{}))
        return SL_REJECT_TRIAL(
            error,
            "not built for %zu-byte records: add that size to CMake's SORTLAB_PEER_RECORD_SIZES",
            size);
    return SORTLAB_OK;
}

inline sortlab_status plan_comparison_sort(sl_trial *trial, sortlab_error *error) {
    SL_TRY(validate_record_size(trial, error));
    return sl_validate_key_layout(trial, SL_CPU, error);
}

/* Calls sort_range(begin, end, less) on the records in trial->out. */
template <typename Sort>
sortlab_status sort_records(const sl_trial *trial, sortlab_error *error, Sort sort_range) {
    return catch_exceptions(error, [&] {
        visit_records(trial, trial->out, [&](auto *records) {
            sort_range(records, records + trial->count, key_less{sl_get_key_reader(trial)});
        });
    });
}

} // namespace sl
