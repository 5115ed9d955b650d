/* The subset-sum (zeta) transform of the lattice by Yates's algorithm, cache-blocked to minimize
 * passes over memory. Compiled once for each ISA level. */
#include "support/isa.h"

#define ROWS_PER_VECTOR (SL_VECTOR_BYTES == 64 ? 2 : 1)
#include "enumerate/engines/residue_vector.h"

#include "enumerate/core/butterfly.h"
#include "support/arithmetic.h"
#include "support/memory.h"

#include <assert.h>
#include <omp.h>

enum {
    L2_ROW_COUNT = 6561,         /* 205 KiB */
    MIN_TILE_ROWS = 1 << 16,     /* 2 MiB: the cache assumed to be available to any core. */
    SHARED_CACHE_ROWS = 1 << 19, /* 16 MiB of shared cache, divided among the threads. */
    MAX_TILE_ROWS = 1 << 17,
    MAX_RUNS_PER_TILE = 1 << 11 /* Keeps each run at 1 KiB or more, for DRAM efficiency. */
};

typedef enum row_source { SOURCE_UNMASKED, SOURCE_MASKED, SOURCE_MASKED_ONES } row_source;

/* A sweep transforms as many digits as fit in registers: each butterfly covers `size` rows at
 * intervals of `stride`. */
typedef struct sweep_config {
    uint64_t stride;
    unsigned size;
    row_source source;
} sweep_config;

/* Runs of `run_length` contiguous rows, one every `spacing` rows, in [first, first + extent). */
typedef struct tile_shape {
    uint64_t first, extent, spacing, run_length;
} tile_shape;

/* Software prefetch state: a thread prefetches the next subtile while it sweeps the current one. */
typedef struct prefetcher {
    const char *address, *run_end;
    size_t run_bytes, gap_bytes;
    size_t step_bytes; /* The advance per butterfly, each of which prefetches two cache lines. */
} prefetcher;

SL_INLINE void prefetch_next(prefetcher *prefetch) {
    __builtin_prefetch(prefetch->address, 0, 2);
    __builtin_prefetch(prefetch->address + SL_CACHE_LINE, 0, 2);
    prefetch->address += prefetch->step_bytes;
    if (__builtin_expect(prefetch->address > prefetch->run_end, false)) {
        prefetch->address = prefetch->run_end + prefetch->gap_bytes;
        prefetch->run_end = prefetch->address + prefetch->run_bytes;
    }
}

/* Stores each row separately, because rows are aligned only to sizeof(lattice_row). */
SL_INLINE void store_rows(lattice_row *destination, uint64_t row_offset, sl_residue value) {
#if ROWS_PER_VECTOR == 2
    destination[0] = (lattice_row)_mm512_castsi512_si256((__m512i)value);
    destination[row_offset] = (lattice_row)_mm512_extracti64x4_epi64((__m512i)value, 1);
#else
    destination[row_offset] = value;
#endif
}

/* Applies the butterflies at `row` and `row + row_offset` in one vector. With row_offset 0 there is
 * a single butterfly. */
SL_INLINE void apply_butterfly(const row_context *context, prefetcher *prefetch, uint64_t row,
                               uint64_t row_offset, uint64_t stride, unsigned size,
                               row_source source) {
    prefetch_next(prefetch);
    if (row_offset)
        prefetch_next(prefetch);
    sl_residue values[9];
    SL_UNROLL
    for (unsigned i = 0; i < size; i++) {
        const uint64_t row_index = row + i * stride;
        values[i] =
            source == SOURCE_MASKED_ONES
                ? (sl_residue){0} + 1
                : concatenate_rows(context->rows[row_index], context->rows[row_index + row_offset]);
        if (source != SOURCE_UNMASKED)
            values[i] = mask_by_threshold(context, row_index, row_offset, values[i]);
    }
    sl_apply_butterfly(values, size % 3 ? 2 : 3, size, context->modulus, context->both_orders_mask);
    SL_UNROLL
    for (unsigned i = 0; i < size; i++)
        store_rows(context->rows + row + i * stride, row_offset, values[i]);
}

/* Applies the butterflies that start every `row_offset` rows in [row, end). */
SL_INLINE void apply_butterflies(const row_context *context, prefetcher *prefetch, uint64_t row,
                                 uint64_t end, uint64_t row_offset, uint64_t stride, unsigned size,
                                 row_source source) {
    for (; row + (ROWS_PER_VECTOR - 1) * row_offset < end; row += ROWS_PER_VECTOR * row_offset)
        apply_butterfly(context, prefetch, row, ROWS_PER_VECTOR == 2 ? row_offset : 0, stride, size,
                        source);
    if (ROWS_PER_VECTOR == 2 && row < end)
        apply_butterfly(context, prefetch, row, 0, stride, size, source);
}

SL_INLINE void run_fixed_size_sweep(const row_context *shared_context, prefetcher *shared_prefetch,
                                    tile_shape tile, sweep_config sweep, unsigned size) {
    const row_context context = *shared_context;
    prefetcher prefetch = *shared_prefetch;
    const uint64_t end = tile.first + tile.extent, stride = sweep.stride;
    if (tile.run_length == tile.spacing)
        tile.run_length = tile.spacing = stride;
    /* Only the first sweep applies the threshold mask, and its stride is 1. */
    if (sweep.source == SOURCE_MASKED)
        apply_butterflies(&context, &prefetch, tile.first, end, size, 1, size, SOURCE_MASKED);
    else if (sweep.source == SOURCE_MASKED_ONES)
        apply_butterflies(&context, &prefetch, tile.first, end, size, 1, size, SOURCE_MASKED_ONES);
    else
        for (uint64_t block = tile.first; block < end; block += stride * size)
            for (uint64_t start = block; start < block + stride; start += tile.spacing)
                apply_butterflies(&context, &prefetch, start, start + tile.run_length, 1, stride,
                                  size, SOURCE_UNMASKED);
    *shared_prefetch = prefetch;
}

static void run_sweep(const row_context *context, prefetcher *prefetch, tile_shape tile,
                      sweep_config sweep) {
    switch (sweep.size) {
    case 2:
        run_fixed_size_sweep(context, prefetch, tile, sweep, 2);
        break;
    case 3:
        run_fixed_size_sweep(context, prefetch, tile, sweep, 3);
        break;
    case 4:
        run_fixed_size_sweep(context, prefetch, tile, sweep, 4);
        break;
    case 8:
        run_fixed_size_sweep(context, prefetch, tile, sweep, 8);
        break;
    default:
        run_fixed_size_sweep(context, prefetch, tile, sweep, 9);
    }
}

/* Recurses depth first, so that each sweep reads its rows from the smallest cache that holds
 * them. */
static void sweep_tile(const row_context *context, prefetcher *prefetch, tile_shape tile,
                       const sweep_config *sweeps, size_t sweep_count) {
    const sweep_config last_sweep = sweeps[sweep_count - 1];
    if (sweep_count == 1 || tile.extent / tile.spacing * tile.run_length <= L1_ROW_COUNT) {
        for (size_t i = 0; i < sweep_count - 1; i++)
            run_sweep(context, prefetch, tile, sweeps[i]);
    } else {
        tile_shape subtile = {tile.first, last_sweep.stride, tile.spacing, tile.run_length};
        for (unsigned i = 0; i < last_sweep.size; i++, subtile.first += last_sweep.stride)
            sweep_tile(context, prefetch, subtile, sweeps, sweep_count - 1);
    }
    run_sweep(context, prefetch, tile, last_sweep);
}

/* Groups the digits into sweeps of up to two radix-3 or three radix-2 digits, and returns the sweep
 * count. Appends a sentinel whose stride is row_count. */
static size_t plan_sweeps(const sl_lattice *lattice, sweep_config *sweeps) {
    size_t sweep_count = 0;
    for (uint32_t digit = 0, end = 0; digit < lattice->digit_count; digit = end) {
        end = (uint32_t)(digit < lattice->pair_count ? sl_min(digit + 2, lattice->pair_count)
                                                     : sl_min(digit + 3, lattice->digit_count));
        sweeps[sweep_count++] = (sweep_config){
            lattice->stride[digit], (unsigned)(lattice->stride[end] / lattice->stride[digit]),
            SOURCE_UNMASKED};
    }
    sweeps[sweep_count].stride = lattice->row_count;
    return sweep_count;
}

/* Splits the tile into subtiles of which two fit in the L2 cache: the current and the prefetched
 * one. */
static void sweep_tile_with_prefetch(const row_context *context, tile_shape tile,
                                     bool has_next_tile, const sweep_config *sweeps,
                                     size_t sweep_count) {
    const sweep_config last_sweep = sweeps[sweep_count - 1];
    const char *first = (const char *)(context->rows + tile.first);
    prefetcher prefetch = {.address = first, .run_end = first};
    if (sweep_count > 1 && tile.extent / tile.spacing * tile.run_length > L2_ROW_COUNT) {
        tile_shape subtile = {tile.first, last_sweep.stride, tile.spacing, tile.run_length};
        for (unsigned i = 1; i <= last_sweep.size; i++, subtile.first += last_sweep.stride)
            sweep_tile_with_prefetch(context, subtile, has_next_tile || i < last_sweep.size, sweeps,
                                     sweep_count - 1);
        run_sweep(context, &prefetch, tile, last_sweep);
        return;
    }
    if (has_next_tile) {
        const size_t row_bytes = sizeof(lattice_row);
        const bool is_contiguous = tile.run_length == tile.spacing;
        prefetch = (prefetcher){
            .address = first + tile.extent * row_bytes,
            .run_bytes = (is_contiguous ? tile.extent : tile.run_length) * row_bytes,
            .gap_bytes = (tile.spacing - tile.run_length) * row_bytes,
            .step_bytes = sl_min(sweeps->size * row_bytes / sweep_count, 2 * SL_CACHE_LINE)};
        prefetch.run_end = prefetch.address + prefetch.run_bytes;
    }
    sweep_tile(context, &prefetch, tile, sweeps, sweep_count);
}

/* The table is treated as a matrix of lines, each `width` rows long and `pitch` rows apart. The
 * first pass transforms each line; sum_columns does the later passes. */
static void sum_lines(row_context context, const sweep_config *sweeps, size_t sweep_count,
                      uint64_t line_count, uint64_t width, uint64_t pitch) {
    const uint16_t *labels = context.labels;
    lattice_row *rows = context.rows;
#pragma omp for schedule(guided)
    for (uint64_t line = 0; line < line_count; line++) {
        context.rows = rows + line * pitch;
        context.labels = labels + line * width;
        sweep_tile_with_prefetch(&context, (tile_shape){0, width, 1, 1}, line + 1 < line_count,
                                 sweeps, sweep_count);
    }
}

static uint64_t get_min_run_length(uint64_t tile_row_count) {
    return sl_max(tile_row_count, MIN_TILE_ROWS) / MAX_RUNS_PER_TILE;
}

static void sum_columns(const row_context *context, const sweep_config *sweeps, size_t sweep_count,
                        uint64_t row_count, uint64_t tile_row_count) {
    const uint64_t spacing = sweeps->stride, extent = sweeps[sweep_count].stride;
    const uint64_t run_count = sl_divide_up(
        spacing, sl_max(get_min_run_length(tile_row_count), tile_row_count / (extent / spacing)));
#pragma omp for schedule(guided)
    for (uint64_t i = 0; i < row_count / extent * run_count; i++) {
        const uint64_t start = sl_get_part_start(spacing, run_count, i % run_count);
        const tile_shape tile = {i / run_count * extent + start, extent, spacing,
                                 sl_get_part_start(spacing, run_count, i % run_count + 1) - start};
        sweep_tile_with_prefetch(context, tile, false, sweeps, sweep_count);
    }
}

/* Returns the exclusive end of the pass that begins at `first_sweep`: as many sweeps as fit in a
 * tile of `tile_row_count` rows. */
static size_t find_pass_end(const sweep_config *sweeps, size_t sweep_count, size_t first_sweep,
                            uint64_t tile_row_count) {
    size_t end_sweep = first_sweep + 1;
    while (end_sweep < sweep_count &&
           sweeps[end_sweep + 1].stride / sweeps[first_sweep].stride *
                   (first_sweep ? get_min_run_length(tile_row_count) : 1) <=
               tile_row_count)
        end_sweep++;
    return end_sweep;
}

sortlab_status SL_ISA_NAME(sl_sum_subsets)(const sl_lattice_tables *tables,
                                           const sl_lane_parameters *lanes, bool initialize_to_ones,
                                           uint64_t *last_row_index, sortlab_error *error) {
    (void)error;
    const row_context context = create_row_context(tables, lanes);
    const uint64_t row_count = tables->lattice->row_count;
    const bool is_parallel = row_count >= MIN_PARALLEL_ROWS;
    const uint64_t thread_count = (uint64_t)omp_get_max_threads();
    const uint64_t cache_row_count =
        sl_min(sl_max(SHARED_CACHE_ROWS / thread_count, MIN_TILE_ROWS), MAX_TILE_ROWS);
    const uint64_t tile_row_count =
        is_parallel ? sl_min(cache_row_count, row_count / 4 / thread_count) : row_count;
    sweep_config sweeps[SL_MAX_WORD_WIRES] = {0};
    const size_t sweep_count = plan_sweeps(tables->lattice, sweeps);
    assert(sweep_count > 0 && sweep_count < SL_LENGTH(sweeps));
    sweeps[0].source = initialize_to_ones ? SOURCE_MASKED_ONES : SOURCE_MASKED;

    /* Pad the lines: a pitch that is a multiple of a large power of two would map a column to a few
     * cache sets. */
    const size_t line_sweep_count = find_pass_end(sweeps, sweep_count, 0, tile_row_count);
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no stride is 0.
    const uint64_t width = sweeps[line_sweep_count].stride, line_count = row_count / width;
    const uint64_t pitch =
        width + (width % SL_ROWS_PER_PADDING_ROW ? 0
                                                 : sl_min(width / SL_ROWS_PER_PADDING_ROW,
                                                          get_min_run_length(tile_row_count) + 2));
    assert(line_count * pitch * sizeof(lattice_row) <= sl_lattice_get_table_bytes(tables->lattice));
    for (size_t i = line_sweep_count; i <= sweep_count; i++)
        sweeps[i].stride = sweeps[i].stride / width * pitch;
#pragma omp parallel if (is_parallel)
    {
        sum_lines(context, sweeps, line_sweep_count, line_count, width, pitch);
        for (size_t first_sweep = line_sweep_count, end_sweep = 0; first_sweep < sweep_count;
             first_sweep = end_sweep) {
            end_sweep = find_pass_end(sweeps, sweep_count, first_sweep, tile_row_count);
            sum_columns(&context, sweeps + first_sweep, end_sweep - first_sweep, line_count * pitch,
                        tile_row_count);
        }
    }
    *last_row_index = (line_count - 1) * pitch + width - 1;
    return SORTLAB_OK;
}
