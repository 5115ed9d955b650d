/* Coalesced gather of elements of any size, out[i] = in[indices[i]], with bounds checks. */
#include "gpu/counting/common.cuh"

namespace sl {
namespace {

constexpr unsigned BLOCK_THREADS = 256, LOADS_IN_FLIGHT = 4,
                   BLOCK_UNITS = BLOCK_THREADS * LOADS_IN_FLIGHT;

/* A block copies as many whole elements as fit in BLOCK_UNITS units, and at least one. */
template <typename Unit, typename Index>
__global__ __launch_bounds__(BLOCK_THREADS) void gather_elements(
    const __grid_constant__ sortlab_gather_spec spec, const Unit *__restrict__ in,
    Unit *__restrict__ out, uint32_t elements_per_block, fast_divider units_per_element_divider) {
    const auto units_per_element = uint32_t(spec.element_size / sizeof(Unit));
    const uint64_t block_offset = uint64_t(blockIdx.x) * elements_per_block;
    const uint32_t block_unit_count =
        uint32_t(sl_min(elements_per_block, spec.count - block_offset)) * units_per_element;
    const Index *indices = static_cast<const Index *>(spec.indices) + block_offset;
    out += block_offset * units_per_element;
    for (uint32_t base = threadIdx.x; base < block_unit_count; base += BLOCK_UNITS) {
        uint32_t element_indices[LOADS_IN_FLIGHT];
        Index source_indices[LOADS_IN_FLIGHT];
        Unit values[LOADS_IN_FLIGHT];
#pragma unroll
        for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++) {
            element_indices[i] = elements_per_block == 1
                                     ? 0
                                     : units_per_element_divider(
                                           min(base + i * BLOCK_THREADS, block_unit_count - 1));
            source_indices[i] = __ldg(&indices[element_indices[i]]);
        }
#pragma unroll
        for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++)
            if (base + i * BLOCK_THREADS < block_unit_count && source_indices[i] < spec.in_count)
                values[i] = in[uint64_t(source_indices[i]) * units_per_element +
                               (base + i * BLOCK_THREADS - element_indices[i] * units_per_element)];
#pragma unroll
        for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++) {
            if (source_indices[i] >= spec.in_count)
                report_bad_index(spec.bad_index, block_offset + element_indices[i]);
            else if (base + i * BLOCK_THREADS < block_unit_count)
                out[base + i * BLOCK_THREADS] = values[i];
        }
    }
}

template <typename Unit>
cudaError_t launch_gather(sortlab_gather_spec spec, const void *in, void *out,
                          cudaStream_t stream) {
    const auto units_per_element = uint32_t(spec.element_size / sizeof(Unit));
    const auto elements_per_block = uint32_t(sl_max(BLOCK_UNITS / units_per_element, 1));
    const auto kernel =
        spec.index_size == 4 ? gather_elements<Unit, uint32_t> : gather_elements<Unit, uint64_t>;
    spec.in_count = spec.in_count ? spec.in_count : spec.count;
    return launch_kernel(kernel, compute_block_count(spec.count, elements_per_block), BLOCK_THREADS,
                         0, stream, spec, static_cast<const Unit *>(in), static_cast<Unit *>(out),
                         elements_per_block, fast_divider(units_per_element));
}

} // namespace
} // namespace sl

cudaError_t sl_launch_gather(const sortlab_gather_spec *spec, const void *in, void *out,
                             cudaStream_t stream) {
    assert(spec->index_size == 4 || spec->index_size == 8);
    assert(spec->element_size > 0 && spec->element_size <= SORTLAB_MAX_RECORD_SIZE);
    SL_RETURN_IF_FAILED(sl::clear_bad_index(spec->bad_index, stream));
    if (spec->count == 0)
        return cudaSuccess;
    return sl::dispatch_unit_type(spec->element_size, in, out, [&](auto unit) {
        return sl::launch_gather<decltype(unit)>(*spec, in, out, stream);
    });
}
