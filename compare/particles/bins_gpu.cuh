/* The steps shared by Galyuzov's binned GPU sorters. */
#pragma once

#include "compare/particles/bins.h"
#include "gpu/runtime/device.h"

/* There is only one thread per bin, so small blocks are needed to occupy many multiprocessors. */
constexpr unsigned SL_BIN_BLOCK_THREADS = 32;

/* Calls sl_plan_bins, and adds the scan's temporary storage to trial->scratch_size. */
sortlab_status sl_plan_gpu_bins(sl_trial *trial, unsigned buffer_flags, sortlab_error *error);

/* Both enqueue their work on the default stream. */
sortlab_status sl_compute_bin_histograms_on_gpu(const sl_bins &bins, sortlab_error *error);
sortlab_status sl_scan_bin_counters_on_gpu(const sl_trial *trial, const sl_bins &bins,
                                           sortlab_error *error);

inline sortlab_status sl_get_launch_status(sortlab_error *error) {
    return sl_convert_cuda_error(cudaGetLastError(), "starting a kernel", error);
}
