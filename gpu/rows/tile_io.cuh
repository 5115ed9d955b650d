/* Copies a warp's tile of rows between global and shared memory. A slot is an element of the tile
 * in shared memory. Each lane has REGISTER_COUNT slots per iteration, and PADDING unused slots
 * follow the slots of every PADDING_INTERVAL lanes. PADDING_INTERVAL is 1 if LANE_COUNT > 1. Part
 * of the NVRTC source; see row_kernel.cuh. */

constexpr unsigned ROWS_PER_WARP = 32 / LANE_COUNT, TILE_ROWS = ROWS_PER_WARP * ITERATION_COUNT;
constexpr unsigned TILE_VALUES = TILE_ROWS * WIRE_COUNT, LANE_PITCH = REGISTER_COUNT + PADDING;

__device__ constexpr unsigned get_row_slot(unsigned row) {
    return row * LANE_COUNT * REGISTER_COUNT + row * LANE_COUNT / PADDING_INTERVAL * PADDING;
}

__device__ __forceinline__ unsigned get_wire_index(unsigned lane, unsigned register_index) {
    return IS_STRIPED ? register_index * LANE_COUNT + lane : lane * REGISTER_COUNT + register_index;
}

__device__ __forceinline__ unsigned get_wire_slot(unsigned wire) {
    return IS_STRIPED ? wire % LANE_COUNT * LANE_PITCH + wire / LANE_COUNT
                      : wire + wire / REGISTER_COUNT * PADDING;
}

__device__ __forceinline__ unsigned get_value_slot(unsigned value_index) {
    return LANE_COUNT == 1
               ? value_index + value_index / (WIRE_COUNT * PADDING_INTERVAL) * PADDING
               : get_row_slot(value_index / WIRE_COUNT) + get_wire_slot(value_index % WIRE_COUNT);
}

/* Whether every aligned vector of VECTOR_LENGTH values occupies consecutive slots. */
template <unsigned VECTOR_LENGTH>
constexpr bool IS_CONTIGUOUS = VECTOR_LENGTH == 1 || (LANE_COUNT == 1 && PADDING == 0) ||
                               (!IS_STRIPED && WIRE_COUNT % VECTOR_LENGTH == 0 &&
                                REGISTER_COUNT % VECTOR_LENGTH == 0);

/* Scalar copies of multi-lane rows go row by row, so that computing a slot needs no division. */
template <unsigned VECTOR_LENGTH>
constexpr bool COPIES_BY_ROW = VECTOR_LENGTH == 1 && LANE_COUNT > 1;
constexpr unsigned COPIES_PER_ROW = (WIRE_COUNT + 31) / 32;
template <unsigned VECTOR_LENGTH>
constexpr unsigned COPIES_PER_THREAD = COPIES_BY_ROW<VECTOR_LENGTH>
                                           ? (TILE_ROWS *COPIES_PER_ROW)
                                           : (TILE_VALUES + 32 * VECTOR_LENGTH - 1) /
                                                 (32 * VECTOR_LENGTH);
/* Only the last tile can be partial, so its copy loops are not unrolled. */
template <unsigned VECTOR_LENGTH, bool IS_FULL_TILE>
constexpr unsigned UNROLL_FACTOR = !IS_FULL_TILE                  ? 1
                                   : COPIES_BY_ROW<VECTOR_LENGTH> ? COPIES_PER_THREAD<VECTOR_LENGTH>
                                                                  : 8;

/* The VECTOR_LENGTH values that a thread copies in iteration `copy_index`. first_value is at least
 * TILE_VALUES if there are none. */
template <unsigned VECTOR_LENGTH> struct Transfer {
    unsigned first_value, first_slot;

    __device__ __forceinline__ explicit Transfer(unsigned copy_index) {
        const unsigned warp_lane = threadIdx.x % 32;
        if constexpr (COPIES_BY_ROW<VECTOR_LENGTH>) {
            const unsigned row = copy_index / COPIES_PER_ROW,
                           first_wire = copy_index % COPIES_PER_ROW * 32;
            first_value = first_wire + warp_lane < WIRE_COUNT
                              ? row * WIRE_COUNT + first_wire + warp_lane
                              : TILE_VALUES;
            first_slot = get_row_slot(row) + get_wire_slot(first_wire) + get_wire_slot(warp_lane);
        } else {
            first_value = (32 * copy_index + warp_lane) * VECTOR_LENGTH;
            first_slot = get_value_slot(first_value);
        }
    }

    __device__ __forceinline__ unsigned get_slot(unsigned component) const {
        return IS_CONTIGUOUS<VECTOR_LENGTH> ? first_slot + component
                                            : get_value_slot(first_value + component);
    }
};

/* `packed` is loaded or stored with one instruction. */
template <class Element, unsigned VECTOR_LENGTH> union Vector {
    uint4 packed;
    Element items[VECTOR_LENGTH];
};
template <class Element> union Vector<Element, 1> { Element packed, items[1]; };

/* Copies through registers. Issues every load before the first store to shared memory. */
template <unsigned VECTOR_LENGTH, class Element>
__device__ __forceinline__ void load_vectors(Element *slots, const Element *source,
                                             unsigned valid_count) {
    Vector<Element, VECTOR_LENGTH> vectors[COPIES_PER_THREAD<VECTOR_LENGTH>] = {};
#pragma unroll
    for (unsigned copy_index = 0; copy_index < COPIES_PER_THREAD<VECTOR_LENGTH>; copy_index++) {
        const unsigned first_value = Transfer<VECTOR_LENGTH>(copy_index).first_value;
        if (first_value < valid_count)
            vectors[copy_index].packed =
                reinterpret_cast<const Vector<Element, VECTOR_LENGTH> *>(source + first_value)
                    ->packed;
    }
#pragma unroll
    for (unsigned copy_index = 0; copy_index < COPIES_PER_THREAD<VECTOR_LENGTH>; copy_index++) {
        const Transfer<VECTOR_LENGTH> transfer(copy_index);
#pragma unroll
        for (unsigned component = 0; component < VECTOR_LENGTH; component++)
            if (transfer.first_value < TILE_VALUES)
                slots[transfer.get_slot(component)] = vectors[copy_index].items[component];
    }
}

constexpr bool HAS_ASYNC_COPY = __CUDA_ARCH__ >= 800;

/* Starts a cp.async copy, which bypasses the registers. */
template <unsigned VECTOR_LENGTH, bool IS_FULL_TILE, class Element>
__device__ __forceinline__ void start_async_copy(Element *slots, const Element *source,
                                                 unsigned valid_count) {
    constexpr unsigned COPY_BYTES = VECTOR_LENGTH * sizeof(Element);
#pragma unroll(UNROLL_FACTOR <VECTOR_LENGTH, IS_FULL_TILE>)
    for (unsigned copy_index = 0; copy_index < COPIES_PER_THREAD<VECTOR_LENGTH>; copy_index++) {
        const Transfer<VECTOR_LENGTH> transfer(copy_index);
        if (transfer.first_value >= (IS_FULL_TILE ? TILE_VALUES : valid_count))
            continue;
        const unsigned destination = __cvta_generic_to_shared(slots + transfer.first_slot);
        const Element *address = source + transfer.first_value;
        if constexpr (COPY_BYTES == 16)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(destination),
                         "l"(address));
        else
            asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(destination),
                         "l"(address), "n"(COPY_BYTES));
    }
}

template <unsigned VECTOR_LENGTH, bool IS_FULL_TILE, class Element>
__device__ __forceinline__ void store_vectors(Element *destination, const Element *slots,
                                              unsigned valid_count) {
#pragma unroll(UNROLL_FACTOR <VECTOR_LENGTH, IS_FULL_TILE>)
    for (unsigned copy_index = 0; copy_index < COPIES_PER_THREAD<VECTOR_LENGTH>; copy_index++) {
        const Transfer<VECTOR_LENGTH> transfer(copy_index);
        if (transfer.first_value >= (IS_FULL_TILE ? TILE_VALUES : valid_count))
            continue;
        Vector<Element, VECTOR_LENGTH> vector;
#pragma unroll
        for (unsigned component = 0; component < VECTOR_LENGTH; component++)
            vector.items[component] = slots[transfer.get_slot(component)];
        reinterpret_cast<Vector<Element, VECTOR_LENGTH> *>(destination + transfer.first_value)
            ->packed = vector.packed;
    }
}

/* Assembling a vector from non-contiguous slots is faster only for elements under 4 bytes. */
template <class Element>
__device__ __forceinline__ bool can_vectorize(const Element *address, unsigned valid_count) {
    return (sizeof(Element) < 4 || IS_CONTIGUOUS<16 / sizeof(Element)>)&&TILE_VALUES *
                   sizeof(Element) % 16 ==
               0 &&
           valid_count == TILE_VALUES && reinterpret_cast<unsigned long long>(address) % 16 == 0;
}

/* The copy may be asynchronous: call wait_for_tiles before reading `slots`. The slots of values
 * past `valid_count` are unspecified. */
template <class Element>
__device__ __forceinline__ void load_tile(Element *slots, const Element *source,
                                          unsigned valid_count) {
    constexpr unsigned VECTOR_LENGTH = 16 / sizeof(Element);
    constexpr bool USES_ASYNC_VECTORS =
        HAS_ASYNC_COPY && IS_CONTIGUOUS<VECTOR_LENGTH> && PADDING % VECTOR_LENGTH == 0;
    constexpr bool USES_ASYNC_SCALARS = HAS_ASYNC_COPY && sizeof(Element) >= 4;
    if ((USES_ASYNC_VECTORS || !USES_ASYNC_SCALARS) && can_vectorize(source, valid_count)) {
        if constexpr (USES_ASYNC_VECTORS)
            start_async_copy<VECTOR_LENGTH, true>(slots, source, valid_count);
        else
            load_vectors<VECTOR_LENGTH>(slots, source, TILE_VALUES);
    } else if constexpr (USES_ASYNC_SCALARS) {
        if (valid_count == TILE_VALUES)
            start_async_copy<1, true>(slots, source, valid_count);
        else
            start_async_copy<1, false>(slots, source, valid_count);
    } else {
        load_vectors<1>(slots, source, valid_count);
    }
    if constexpr (HAS_ASYNC_COPY)
        asm volatile("cp.async.commit_group;");
}

/* Waits until at most MAX_PENDING_TILES of the warp's latest load_tile copies are incomplete. */
template <int MAX_PENDING_TILES> __device__ __forceinline__ void wait_for_tiles() {
    if constexpr (HAS_ASYNC_COPY)
        asm volatile("cp.async.wait_group %0;" ::"n"(MAX_PENDING_TILES) : "memory");
    __syncwarp();
}

template <class Element>
__device__ __forceinline__ void store_tile(Element *destination, const Element *slots,
                                           unsigned valid_count) {
    if (can_vectorize(destination, valid_count))
        store_vectors<16 / sizeof(Element), true>(destination, slots, valid_count);
    else if (valid_count == TILE_VALUES)
        store_vectors<1, true>(destination, slots, valid_count);
    else
        store_vectors<1, false>(destination, slots, valid_count);
}
