/* Redistribution: gathers the misplaced records into scratch in bucket order, then writes them to
 * the vacated indices. Unlike a swap pass, it uses every thread however small the buckets are.
 *
 * A bucket's range holds as many misplaced records as the bucket has records elsewhere. So the k-th
 * misplaced record in bucket order belongs at the k-th vacated index. */
#include "counting/in_place/redistribute.h"

#include "counting/histogram.h"
#include "counting/kernels/record_moves.h"
#include "counting/kernels/tiles.h"
#include "support/memory.h"

/* The intersection of one block and one bucket's range. `start` is relative to the segment. */
typedef struct block_chunk {
    uint32_t start, bucket;
    uint32_t misplaced_mask; /* All ones until the keys are read. */
} block_chunk;

typedef struct redistribution {
    const sl_job *job;
    sl_pass pass;
    block_chunk *chunks;
    uint64_t chunk_count;
    uint64_t *misplaced_offsets; /* Exclusive scan of the threads' counts, with the total. */
    uint32_t *order;
    char *buffer;
} redistribution;

size_t sl_compute_redistribute_scratch_bytes(const sl_job *job) {
    enum { MIN_THREAD_BYTES = 32 << 10, MAX_THREAD_BYTES = 2 << 20, BLOCKS_PER_BUCKET = 3 };
    const size_t thread_count = job->thread_team.thread_count;
    if (thread_count < SL_MIN_REDISTRIBUTE_THREADS)
        return 0;
    const uint32_t bucket_count = sl_get_bucket_count(job, SL_MAX_IN_PLACE_BUCKETS);
    /* A record, its index, and its share of a block_chunk. */
    const size_t record_bytes = sl_get_max_element_size(job) + sizeof(uint32_t) + 1;
    const size_t all_records_bytes =
        (thread_count + 2) * (sl_compute_histogram_pitch(bucket_count) + sizeof(uint64_t)) +
        job->request.count * record_bytes;
    if (bucket_count > SL_MAX_MATCH_MASK_BUCKETS)
        return all_records_bytes;
    /* With few buckets a swap pass uses every thread, and leaves a few blocks in each bucket. */
    const size_t thread_bytes = record_bytes * bucket_count * BLOCKS_PER_BUCKET * SL_BLOCK_SIZE;
    return sl_min(all_records_bytes,
                  thread_count * sl_min(sl_max(thread_bytes, MIN_THREAD_BYTES), MAX_THREAD_BYTES));
}

/* Lists the chunks that may hold a misplaced record. Returns false if they exceed `max_chunks`. */
static bool collect_dirty_chunks(redistribution *state, const uint64_t *bucket_starts,
                                 uint64_t max_chunks) {
    const uint8_t *dirty_blocks = state->job->dirty_blocks;
    for (uint32_t bucket = 0; bucket < state->pass.digit.bucket_count; bucket++)
        for (uint64_t index = bucket_starts[bucket], end = bucket_starts[bucket + 1], length;
             index < end; index += length) {
            if (index % SL_BLOCK_SIZE == 0 && !dirty_blocks[index / SL_BLOCK_SIZE]) {
                const uint8_t *next_dirty = memchr(dirty_blocks + index / SL_BLOCK_SIZE, true,
                                                   (end - index) / SL_BLOCK_SIZE);
                index = (next_dirty ? (uint64_t)(next_dirty - dirty_blocks) : end / SL_BLOCK_SIZE) *
                        SL_BLOCK_SIZE;
                if (index == end)
                    break;
            }
            if (state->chunk_count == max_chunks)
                return false;
            length = sl_min(SL_BLOCK_SIZE - index % SL_BLOCK_SIZE, end - index);
            state->chunks[state->chunk_count++] = (block_chunk){
                (uint32_t)(index - bucket_starts[0]), bucket, (uint32_t)sl_get_prefix_mask(length)};
        }
    return true;
}

static block_chunk *get_first_chunk(const redistribution *state, unsigned thread_index) {
    return state->chunks + sl_get_part_start(state->chunk_count,
                                             state->pass.thread_team.thread_count, thread_index);
}

static void read_digits(const redistribution *state, block_chunk chunk, uint32_t *digits) {
    const sl_pass *pass = &state->pass;
    const sl_key_view keys =
        sl_get_key_view(state->job, pass->source, pass->segment.start + chunk.start);
    state->job->key_kernels->compute_digits(&keys, sl_get_bit_length(chunk.misplaced_mask),
                                            pass->digit, digits);
}

static uint64_t count_misplaced(const redistribution *state, unsigned thread_index) {
    const sl_pass *pass = &state->pass;
    uint64_t *histogram = memset(sl_get_histogram(pass, thread_index), 0,
                                 pass->digit.bucket_count * sizeof *histogram);
    uint64_t total = 0;
    uint32_t digits[SL_BLOCK_SIZE] = {0};
    for (block_chunk *chunk = get_first_chunk(state, thread_index),
                     *end = get_first_chunk(state, thread_index + 1);
         chunk < end; chunk++) {
        read_digits(state, *chunk, digits);
        chunk->misplaced_mask &= sl_compute_misplaced_mask(digits, chunk->bucket);
        SL_FOR_EACH_BIT(i, chunk->misplaced_mask) {
            histogram[digits[i]]++;
            total++;
        }
    }
    return total;
}

static void sort_misplaced_indices(const redistribution *state, unsigned thread_index) {
    uint64_t *positions = sl_get_histogram(&state->pass, thread_index);
    uint32_t digits[SL_BLOCK_SIZE];
    for (block_chunk *chunk = get_first_chunk(state, thread_index),
                     *end = get_first_chunk(state, thread_index + 1);
         chunk < end; chunk++) {
        read_digits(state, *chunk, digits);
        SL_FOR_EACH_BIT(i, chunk->misplaced_mask)
            state->order[positions[digits[i]]++] = chunk->start + (uint32_t)i;
    }
}

SL_INLINE void write_back_misplaced(size_t width, size_t size, const redistribution *state,
                                    unsigned thread_index, char *column) {
    const char *source = state->buffer + state->misplaced_offsets[thread_index] * size;
    for (block_chunk *chunk = get_first_chunk(state, thread_index),
                     *end = get_first_chunk(state, thread_index + 1);
         chunk < end; chunk++) {
        char *destination = column + chunk->start * size;
        SL_FOR_EACH_BIT(i, chunk->misplaced_mask) {
            sl_move_record(width, size, destination + i * size, source);
            source += size;
        }
    }
}

static void redistribute_column(const redistribution *state, char *column, size_t size) {
    column += state->pass.segment.start * size;
    SL_FOR_EACH_PART(thread_index, state->pass.thread_team) {
        const uint64_t first = state->misplaced_offsets[thread_index];
        state->job->move_kernels->gather_elements(
            (sl_gather_source){column, size, size}, state->order + first, sizeof *state->order,
            state->misplaced_offsets[thread_index + 1] - first, state->buffer + first * size);
    }
    SL_FOR_EACH_PART(thread_index, state->pass.thread_team)
        SL_DISPATCH_WIDTH(write_back_misplaced, size, state, thread_index, column);
}

bool sl_redistribute_misplaced(const sl_job *job, sl_thread_team thread_team, sl_digit digit,
                               const uint64_t *bucket_starts) {
    /* If the dirty records exceed the capacity by this factor, fail without reading their keys. */
    enum { MAX_SCAN_TO_CAPACITY_RATIO = 4 };
    /* Only one team of several threads is active at a time, so it may use all thread scratch. */
    assert(thread_team.first_thread_index == 0 && thread_team.thread_count > 1);
    const sl_request *request = &job->request;
    const sl_segment segment = {.start = bucket_starts[0],
                                .count = bucket_starts[digit.bucket_count] - bucket_starts[0]};
    const size_t bytes_per_record = sl_get_max_element_size(job) + sizeof(uint32_t);
    const size_t histogram_pitch = sl_compute_histogram_pitch(digit.bucket_count);
    if (segment.count > UINT32_MAX ||
        job->team_scratch_bytes <
            (thread_team.thread_count + 1) * (histogram_pitch + sizeof(uint64_t)))
        return false;
    char *scratch = job->thread_scratch, *scratch_end = scratch + job->team_scratch_bytes;
    redistribution state = {
        .job = job,
        .pass = {&request->out, NULL, segment, digit, thread_team, scratch, histogram_pitch},
        .misplaced_offsets = (uint64_t *)(scratch + thread_team.thread_count * histogram_pitch)};
    state.chunks = (block_chunk *)(state.misplaced_offsets + thread_team.thread_count + 1);
    const size_t available_bytes = (size_t)(scratch_end - (char *)state.chunks);
    if (!collect_dirty_chunks(&state, bucket_starts,
                              available_bytes /
                                  (sizeof(block_chunk) +
                                   SL_BLOCK_SIZE / MAX_SCAN_TO_CAPACITY_RATIO * bytes_per_record)))
        return false;

    state.misplaced_offsets[0] = 0;
    SL_FOR_EACH_PART(thread_index, thread_team)
        state.misplaced_offsets[thread_index + 1] = count_misplaced(&state, thread_index);
    for (unsigned thread_index = 0; thread_index < thread_team.thread_count; thread_index++)
        state.misplaced_offsets[thread_index + 1] += state.misplaced_offsets[thread_index];
    const uint64_t misplaced_count = state.misplaced_offsets[thread_team.thread_count];
    if (state.chunk_count * sizeof(block_chunk) + misplaced_count * bytes_per_record >
        available_bytes)
        return false;
    state.order = (uint32_t *)(state.chunks + state.chunk_count);
    state.buffer = (char *)(state.order + misplaced_count);

    sl_pass misplaced_pass = state.pass;
    misplaced_pass.segment = (sl_segment){.count = misplaced_count};
    sl_scan_histograms(&misplaced_pass, NULL, 0);
    SL_FOR_EACH_PART(thread_index, thread_team)
        sort_misplaced_indices(&state, thread_index);
    redistribute_column(&state, request->out.records, request->element_size);
    if (request->has_separate_keys)
        redistribute_column(&state, request->out.keys, request->bucket_map.key_size);
    job->control->has_redistributed = true;
    return true;
}
