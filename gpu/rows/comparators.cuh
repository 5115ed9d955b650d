/* Compare-exchange operations on a row in registers, which the generated run_network calls. Part of
 * the NVRTC source; see row_kernel.cuh. */

constexpr unsigned FULL_WARP_MASK = ~0U, ROW_LANE_MASK = FULL_WARP_MASK >> (32 - LANE_COUNT);

struct Item {
    Key key;
    int source_slot; /* The key's slot in shared memory before the network ran. */
};

struct RowState {
    unsigned lane;
    bool running, exchanged, cycle_exchanged;
    unsigned step_count, last_exchange_step;
};

/* These functions are inlined thousands of times. To limit compile time, they discard unused code
 * with `if constexpr`, and take single items, which the compiler easily keeps in registers. */

template <unsigned LANE_MASK> __device__ __forceinline__ bool is_lane_in_mask(unsigned lane) {
    return LANE_MASK == ROW_LANE_MASK || (LANE_MASK && (LANE_MASK >> lane & 1));
}

/* Hides from the compiler that a key has fewer than 32 bits; otherwise it narrows the key again
 * after every operation. */
__device__ __forceinline__ Key hide_value_range(Key key) {
    int word = int(key);
    asm("" : "+r"(word));
    return sizeof(Key) == 4 ? word : key;
}

__device__ __forceinline__ int select_value(bool condition, int a, int b) {
    return condition ? a : b;
}

/* Selects each 32-bit half separately. With a 64-bit select, the compiler turns an exchange into a
 * minimum and a maximum, which compares twice. */
__device__ __forceinline__ long long select_value(bool condition, long long a, long long b) {
    long long result;
    asm("{ .reg .pred p; .reg .b32 a0, a1, b0, b1; setp.ne.u32 p, %3, 0;"
        " mov.b64 {a0, a1}, %1; mov.b64 {b0, b1}, %2;"
        " selp.b32 a0, a0, b0, p; selp.b32 a1, a1, b1, p; mov.b64 %0, {a0, a1}; }"
        : "=l"(result)
        : "l"(a), "l"(b), "r"(int(condition)));
    return result;
}

/* A predicated move. Comparisons and selects compete for one execution unit while the multipliers
 * are idle, so this multiplies by gridDim.y, which is 1 but unknown to the compiler. */
__device__ __forceinline__ void assign_if(bool condition, int &value, int other) {
    asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p mul.lo.s32 %0, %1, %3; }"
        : "+r"(value)
        : "r"(other), "r"(int(condition)), "r"(gridDim.y));
}

__device__ __forceinline__ void assign_if(bool condition, long long &value, long long other) {
    asm("{ .reg .pred p; .reg .b32 a0, a1, b0, b1; setp.ne.u32 p, %2, 0;"
        " mov.b64 {a0, a1}, %0; mov.b64 {b0, b1}, %1;"
        " @p mul.lo.s32 a0, b0, %3; @p mul.lo.s32 a1, b1, %3; mov.b64 %0, {a0, a1}; }"
        : "+l"(value)
        : "l"(other), "r"(int(condition)), "r"(gridDim.y));
}

/* In a single-lane kernel that tracks exchanges, the register pressure of assign_if outweighs its
 * gain. */
template <class Word>
__device__ __forceinline__ void finish_swap(bool should_swap, Word &high, Word old_low) {
    if constexpr (TRACKS_EXCHANGES && LANE_COUNT == 1)
        high = select_value(should_swap, old_low, high);
    else
        assign_if(should_swap, high, old_low);
}

/* A 32-bit minimum or maximum is one instruction. With 64-bit keys or a payload, one comparison
 * followed by selects is cheaper. */
constexpr bool USES_MIN_MAX = sizeof(Key) == 4 && !HAS_PAYLOAD;

template <unsigned LANE_MASK>
__device__ __forceinline__ void compare_exchange(RowState &row, Item &low, Item &high) {
    const Key a = low.key, b = high.key;
    if constexpr (USES_MIN_MAX && LANE_MASK == ROW_LANE_MASK && !HAS_UNTIL) {
        low.key = min(a, b);
        high.key = max(a, b);
        if constexpr (TRACKS_EXCHANGES)
            row.exchanged |= b < a;
    } else {
        const bool should_swap =
            (b < a) & is_lane_in_mask<LANE_MASK>(row.lane) & (!HAS_UNTIL || row.running);
        low.key = select_value(should_swap, b, a);
        finish_swap(should_swap, high.key, a);
        if constexpr (HAS_PAYLOAD) {
            const int old_low_slot = low.source_slot;
            low.source_slot = select_value(should_swap, high.source_slot, old_low_slot);
            finish_swap(should_swap, high.source_slot, old_low_slot);
        }
        if constexpr (TRACKS_EXCHANGES)
            row.exchanged |= should_swap;
    }
}

__device__ __forceinline__ Item shuffle_item(const Item &item, unsigned lane) {
    return {__shfl_sync(FULL_WARP_MASK, item.key, lane, LANE_COUNT),
            HAS_PAYLOAD ? __shfl_sync(FULL_WARP_MASK, item.source_slot, lane, LANE_COUNT) : 0};
}

/* Lanes outside LANE_MASK receive their own item. Comparing an item with itself is cheaper than
 * masking those lanes in exchange_across_lanes. */
template <unsigned LANE_MASK>
__device__ __forceinline__ Item shuffle_item_masked(const RowState &row, const Item &item,
                                                    unsigned lane) {
    return shuffle_item(item, is_lane_in_mask<LANE_MASK>(row.lane) ? lane : row.lane);
}

/* Returns b < a, or a < b if `is_reversed`. For 32-bit keys, one 64-bit comparison also handles
 * equal keys. */
__device__ __forceinline__ bool is_before(Key b, Key a, bool is_reversed) {
    if constexpr (sizeof(Key) == 4)
        return ((long long)b << 32 < ((long long)a << 32 | is_reversed)) != is_reversed;
    return ((b < a) != is_reversed) & (a != b);
}

/* A predicated minimum or maximum: one instruction, where the compiler would emit two. */
template <bool IS_MIN>
__device__ __forceinline__ int apply_min_max_if(bool condition, int value, int other) {
    asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p min.s32 %0, %0, %1;"
        " setp.ne.u32 p, %3, 0; @p max.s32 %0, %0, %1; }"
        : "+r"(value)
        : "r"(other), "r"(int(IS_MIN && condition)), "r"(int(!IS_MIN && condition)));
    return value;
}

/* This lane's half of a comparator between two lanes. Lanes in MIN_LANE_MASK keep the minimum, and
 * the other lanes in LANE_MASK the maximum. */
template <unsigned LANE_MASK, unsigned MIN_LANE_MASK>
__device__ __forceinline__ void exchange_across_lanes(RowState &row, Item &value,
                                                      const Item &other) {
    constexpr bool IS_UNIFORM_DIRECTION = MIN_LANE_MASK == LANE_MASK || !MIN_LANE_MASK;
    const Key a = value.key, b = other.key;
    bool should_swap = is_lane_in_mask<LANE_MASK>(row.lane) & (!HAS_UNTIL || row.running);
    if constexpr (IS_UNIFORM_DIRECTION && USES_MIN_MAX && !TRACKS_EXCHANGES) {
        value.key = apply_min_max_if<MIN_LANE_MASK != 0>(should_swap, int(a), int(b));
        return;
    }
    if constexpr (IS_UNIFORM_DIRECTION)
        should_swap &= MIN_LANE_MASK ? b < a : a < b;
    else if constexpr (HAS_PAYLOAD || TRACKS_EXCHANGES)
        should_swap &= is_before(b, a, !is_lane_in_mask<MIN_LANE_MASK>(row.lane));
    else /* Exchanging equal keys has no observable effect. */
        should_swap &= (b < a) == is_lane_in_mask<MIN_LANE_MASK>(row.lane);
    assign_if(should_swap, value.key, b);
    if constexpr (HAS_PAYLOAD)
        assign_if(should_swap, value.source_slot, other.source_slot);
    if constexpr (TRACKS_EXCHANGES)
        row.exchanged |= should_swap;
}

__device__ __forceinline__ bool is_true_in_any_row_lane(bool condition) {
    if (LANE_COUNT == 1)
        return condition;
    return __ballot_sync(FULL_WARP_MASK, condition) >>
               (threadIdx.x % 32 / LANE_COUNT * LANE_COUNT) &
           ROW_LANE_MASK;
}

/* The rows of a warp execute each shuffle together, so they must leave a loop together. */
__device__ __forceinline__ bool is_any_lane_active(bool condition) {
    return LANE_COUNT == 1 ? condition : __any_sync(FULL_WARP_MASK, condition);
}

__device__ __forceinline__ void end_step(RowState &row, bool stops_without_exchange) {
    row.step_count += row.running;
    row.last_exchange_step = row.exchanged ? row.step_count : row.last_exchange_step;
    row.cycle_exchanged |= row.exchanged;
    if (stops_without_exchange)
        row.running = is_true_in_any_row_lane(row.exchanged);
    row.exchanged = false;
}

#define EXCHANGE(low, high) compare_exchange<ROW_LANE_MASK>(row, v##low, v##high)
