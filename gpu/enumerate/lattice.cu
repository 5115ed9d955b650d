/* The lattice kernels on the GPU: row labeling, the subset-sum (zeta) transform by Yates's
 * algorithm, and path counting. */
#include "gpu/enumerate/lattice.h"

#include "gpu/runtime/device.h"
#include "gpu/runtime/launch.cuh"
#include "support/arithmetic.h"

using sl_residue = uint32_t;

static __device__ sl_residue sl_add_residues(sl_residue a, sl_residue b, sl_residue modulus) {
    return min(a + b, a + b - modulus);
}

#include "enumerate/core/butterfly.h"

namespace {

constexpr unsigned BLOCK_THREADS = 128;

/* 3^4 or 2^6 values per thread is the register limit at a useful occupancy. */
constexpr uint32_t MAX_PAIRS_PER_PASS = 4, MAX_BITS_PER_PASS = 6;

__device__ uint64_t get_global_thread_index() {
    return uint64_t{blockIdx.x} * BLOCK_THREADS + threadIdx.x;
}

unsigned get_block_count(uint64_t thread_count) {
    return static_cast<unsigned>(sl_divide_up(thread_count, BLOCK_THREADS));
}

__global__ void label_rows(sl_lattice lattice, sl_lattice_tables tables, sl_execution_path path) {
    const uint64_t row = get_global_thread_index();
    if (row >= lattice.row_count)
        return;
    uint64_t state = sl_lattice_get_state(&lattice, row);
    uint16_t label = 0;
    sl_label_states(&tables.network, path, &state, &label, 1);
    tables.labels[row] = label;
    if (!tables.label_present[label])
        tables.label_present[label] = 1;
}

sortlab_status launch_label_rows(const sl_lattice_tables *tables, sl_execution_path path,
                                 sortlab_error *error) {
    return sl_convert_cuda_error(
        sl::launch_kernel(label_rows, get_block_count(tables->lattice->row_count), BLOCK_THREADS, 0,
                          nullptr, *tables->lattice, *tables, path),
        "labeling the lattice rows", error);
}

struct pass_config {
    uint64_t stride, column_count;
    bool is_masked, initialize_to_ones;
};

/* Each thread transforms one lane of SIZE rows, so a warp reads whole 32-byte sectors at any
 * stride. */
template <unsigned RADIX, unsigned SIZE>
__global__ __launch_bounds__(BLOCK_THREADS) void sweep_digits(sl_lattice_tables tables,
                                                              sl_lane_parameters lanes,
                                                              pass_config pass) {
    const unsigned lane = threadIdx.x % SL_LATTICE_LANE_COUNT;
    const uint64_t column = get_global_thread_index() / SL_LATTICE_LANE_COUNT;
    if (column >= pass.column_count)
        return;
    const uint64_t row = column / pass.stride * pass.stride * SIZE + column % pass.stride;
    sl_residue *first_value = tables.rows + row * SL_LATTICE_LANE_COUNT + lane, values[SIZE];
#pragma unroll
    for (unsigned i = 0; i < SIZE; i++)
        values[i] =
            pass.initialize_to_ones ? 1 : first_value[i * pass.stride * SL_LATTICE_LANE_COUNT];
    if (pass.is_masked) { /* The first pass, whose stride is 1. */
#pragma unroll
        for (unsigned i = 0; i < SIZE; i++)
            values[i] = tables.labels[row + i] <= lanes.threshold[lane] ? values[i] : 0;
    }
    sl_apply_butterfly(values, RADIX, SIZE, lanes.modulus[lane], lanes.both_orders_mask[lane]);
#pragma unroll
    for (unsigned i = 0; i < SIZE; i++)
        first_value[i * pass.stride * SL_LATTICE_LANE_COUNT] = values[i];
}

sortlab_status sum_subsets(const sl_lattice_tables *tables, const sl_lane_parameters *lanes,
                           bool initialize_to_ones, uint64_t *last_row_index,
                           sortlab_error *error) {
    using sweep_kernel = void (*)(sl_lattice_tables, sl_lane_parameters, pass_config);
    static const sweep_kernel radix3_kernels[MAX_PAIRS_PER_PASS] = {
        sweep_digits<3, 3>, sweep_digits<3, 9>, sweep_digits<3, 27>, sweep_digits<3, 81>};
    static const sweep_kernel radix2_kernels[MAX_BITS_PER_PASS] = {
        sweep_digits<2, 2>,  sweep_digits<2, 4>,  sweep_digits<2, 8>,
        sweep_digits<2, 16>, sweep_digits<2, 32>, sweep_digits<2, 64>};
    const sl_lattice &lattice = *tables->lattice;
    for (uint64_t digit = 0, end_digit = 0; digit < lattice.digit_count; digit = end_digit) {
        const bool is_pair_digit = digit < lattice.pair_count;
        end_digit = is_pair_digit ? sl_min(digit + MAX_PAIRS_PER_PASS, lattice.pair_count)
                                  : sl_min(digit + MAX_BITS_PER_PASS, lattice.digit_count);
        const pass_config pass = {lattice.stride[digit],
                                  lattice.row_count /
                                      (lattice.stride[end_digit] / lattice.stride[digit]),
                                  digit == 0, digit == 0 && initialize_to_ones};
        const sweep_kernel kernel =
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): end_digit bounds the index.
            (is_pair_digit ? radix3_kernels : radix2_kernels)[end_digit - digit - 1];
        SL_CUDA_TRY(sl::launch_kernel(kernel,
                                      get_block_count(pass.column_count * SL_LATTICE_LANE_COUNT),
                                      BLOCK_THREADS, 0, nullptr, *tables, *lanes, pass),
                    "summing subsets", error);
    }
    *last_row_index = lattice.row_count - 1;
    return SORTLAB_OK;
}

struct alignas(16) lattice_row {
    sl_residue lane[SL_LATTICE_LANE_COUNT];
};

/* Computes the rows whose state has `popcount` set bits. They depend only on rows with popcount -
 * 1. */
__global__ void extend_paths(sl_lattice lattice, sl_lattice_tables tables, sl_lane_parameters lanes,
                             int popcount) {
    const uint64_t row = get_global_thread_index();
    const uint64_t state = sl_lattice_get_state(&lattice, row);
    if (row >= lattice.row_count || __popcll(state) != popcount)
        return;
    auto *rows = reinterpret_cast<lattice_row *>(tables.rows);
    lattice_row path_counts;
    for (sl_residue &count : path_counts.lane)
        count = row == 0;
    for (uint32_t digit = 0; digit < lattice.digit_count; digit++) {
        if (!(state & lattice.digit1_masks[digit]))
            continue;
        const lattice_row predecessor = rows[row - lattice.stride[digit]];
        for (unsigned i = 0; i < SL_LATTICE_LANE_COUNT; i++)
            path_counts.lane[i] =
                sl_add_residues(path_counts.lane[i], predecessor.lane[i], lanes.modulus[i]);
    }
    for (unsigned i = 0; i < SL_LATTICE_LANE_COUNT; i++)
        path_counts.lane[i] = tables.labels[row] <= lanes.threshold[i] ? path_counts.lane[i] : 0;
    rows[row] = path_counts;
}

sortlab_status count_paths(const sl_lattice_tables *tables, const sl_lane_parameters *lanes,
                           sortlab_error *error) {
    const sl_lattice &lattice = *tables->lattice;
    for (int popcount = 0; popcount <= static_cast<int>(tables->network.wire_count); popcount++)
        SL_CUDA_TRY(sl::launch_kernel(extend_paths, get_block_count(lattice.row_count),
                                      BLOCK_THREADS, 0, nullptr, lattice, *tables, *lanes,
                                      popcount),
                    "counting paths", error);
    return SORTLAB_OK;
}

} // namespace

const sl_lattice_kernels *sl_gpu_get_lattice_kernels() {
    static const sl_lattice_kernels kernels = {launch_label_rows, sum_subsets, count_paths};
    return &kernels;
}
