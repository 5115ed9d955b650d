/* Leaf sort: an LSD radix sort of the records' indices, then one gather. Each record moves once,
 * whatever the key width. */
#include "counting/leaf.h"

#include "support/memory.h"

enum {
    MAX_PASS_BITS = 12, /* A pass's histogram fits in L1. */
    MAX_INSERTION_SORT_COUNT = 16
};

typedef struct leaf_workspace {
    sl_key_view keys;
    uint32_t *histogram;
    uint32_t *digits; /* Indexed by record. */
    uint32_t *alternate_buffer;
} leaf_workspace;

static size_t compute_index_array_bytes(const sl_job *job) {
    return sl_round_up(job->max_leaf_records * sizeof(uint32_t), SL_CACHE_LINE);
}

static size_t compute_histogram_bytes(const sl_job *job) {
    const unsigned bit_count =
        (unsigned)sl_min(sl_get_bit_length(job->max_leaf_records), MAX_PASS_BITS);
    return sl_round_up(sizeof(uint32_t) << bit_count, SL_CACHE_LINE);
}

size_t sl_compute_leaf_scratch_bytes(const sl_job *job) {
    return compute_histogram_bytes(job) + 3 * compute_index_array_bytes(job) +
           job->max_leaf_records * sl_get_max_element_size(job);
}

static void insertion_sort(sl_key_view keys, uint32_t *order, size_t count) {
    uint64_t bucket_indices[MAX_INSERTION_SORT_COUNT];
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = order[i];
        const uint64_t bucket_index = sl_get_bucket_index(keys, index);
        size_t position = i;
        for (; position > 0 && bucket_indices[position - 1] > bucket_index; position--) {
            bucket_indices[position] = bucket_indices[position - 1];
            order[position] = order[position - 1];
        }
        bucket_indices[position] = bucket_index;
        order[position] = index;
    }
}

static void scan_histogram(uint32_t *histogram, size_t bucket_count) {
    for (uint32_t i = 0, position = 0; i < bucket_count; i++) {
        const uint32_t bucket_size = histogram[i];
        histogram[i] = position;
        position += bucket_size;
    }
}

static unsigned compute_pass_bits(size_t count) {
    return (unsigned)sl_min(sl_get_bit_length(count), MAX_PASS_BITS);
}

/* One LSD pass, over the bits (digit >> shift) & mask. */
typedef struct subdigit_pass {
    const uint32_t *digits;
    unsigned shift;
    uint32_t mask, *histogram;
} subdigit_pass;

SL_INLINE void count_group(size_t group_size, size_t index, subdigit_pass pass,
                           const uint32_t *source) {
    uint32_t subdigits[SL_GROUP_SIZE];
    SL_FOR_EACH_IN_GROUP(i, group_size)
        subdigits[i] = pass.digits[source[index + i]] >> pass.shift & pass.mask;
    SL_FOR_EACH_IN_GROUP(i, group_size)
        pass.histogram[subdigits[i]]++;
}

SL_INLINE void scatter_group(size_t group_size, size_t index, subdigit_pass pass,
                             const uint32_t *source, uint32_t *destination) {
    uint32_t positions[SL_GROUP_SIZE];
    SL_FOR_EACH_IN_GROUP(i, group_size)
        positions[i] = pass.digits[source[index + i]] >> pass.shift & pass.mask;
    SL_FOR_EACH_IN_GROUP(i, group_size)
        positions[i] = pass.histogram[positions[i]]++;
    SL_FOR_EACH_IN_GROUP(i, group_size)
        destination[positions[i]] = source[index + i];
}

/* `histogram_indices` is `source`, or the same indices in an order with better locality. */
static void run_radix_pass(subdigit_pass pass, const uint32_t *histogram_indices,
                           const uint32_t *source, uint32_t *destination, size_t count) {
    memset(pass.histogram, 0, (pass.mask + 1) * sizeof *pass.histogram);
    SL_PROCESS_IN_GROUPS(count_group, SL_GROUP_SIZE, count, pass, histogram_indices);
    scan_histogram(pass.histogram, pass.mask + 1);
    SL_PROCESS_IN_GROUPS(scatter_group, SL_GROUP_SIZE, count, pass, source, destination);
}

/* Sorts `order` by digits of `bit_count` bits, in one or two passes. */
static void radix_sort(const leaf_workspace *workspace, uint32_t *order, size_t count,
                       unsigned bit_count) {
    const unsigned low_bit_count = bit_count > compute_pass_bits(count) ? bit_count / 2 : bit_count;
    run_radix_pass(
        (subdigit_pass){workspace->digits, 0, (1U << low_bit_count) - 1, workspace->histogram},
        order, order, workspace->alternate_buffer, count);
    if (low_bit_count == bit_count)
        memcpy(order, workspace->alternate_buffer, count * sizeof *order);
    else
        run_radix_pass((subdigit_pass){workspace->digits, low_bit_count,
                                       (1U << (bit_count - low_bit_count)) - 1,
                                       workspace->histogram},
                       order, workspace->alternate_buffer, order, count);
}

/* Sorts by as many leading bits as two passes cover, which separates most records, and recurses on
 * each run of equal digits. */
static void sort_indices(const sl_job *job, const leaf_workspace *workspace, uint32_t *order,
                         size_t count, uint64_t min_bucket_index, unsigned bit_count,
                         bool is_full_leaf) {
    if (count <= MAX_INSERTION_SORT_COUNT) {
        insertion_sort(workspace->keys, order, count);
        return;
    }
    const unsigned digit_bits = (unsigned)sl_min(bit_count, 2 * compute_pass_bits(count)),
                   shift = bit_count - digit_bits;
    if (is_full_leaf)
        job->key_kernels->compute_digits(
            &workspace->keys, count,
            (sl_digit){.min_bucket_index = min_bucket_index, .shift = shift}, workspace->digits);
    for (size_t i = 0; !is_full_leaf && i < count; i++)
        workspace->digits[order[i]] =
            (uint32_t)((sl_get_bucket_index(workspace->keys, order[i]) - min_bucket_index) >>
                       shift);
    radix_sort(workspace, order, count, digit_bits);
    for (size_t first = 0, end = 1; shift && first < count; first = end++) {
        const uint64_t digit = workspace->digits[order[first]];
        while (end < count && workspace->digits[order[end]] == digit)
            end++;
        if (end - first > 1)
            sort_indices(job, workspace, order + first, end - first,
                         min_bucket_index + (digit << shift), shift, false);
    }
}

/* Rewrites the sorted `order` so that a record that already lies in its bucket keeps its index. */
static void skip_redundant_moves(const leaf_workspace *workspace, uint32_t *order, size_t count,
                                 bool digits_cover_key) {
    uint32_t *must_move = workspace->alternate_buffer, *moved_indices = workspace->digits,
             redundant_move_count = 0;
    for (size_t i = 0; i < count; i++) {
        must_move[i] = digits_cover_key ? workspace->digits[i] != workspace->digits[order[i]]
                                        : sl_get_bucket_index(workspace->keys, i) !=
                                              sl_get_bucket_index(workspace->keys, order[i]);
        redundant_move_count += !must_move[i] && order[i] != i;
    }
    if (!redundant_move_count)
        return;
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        moved_indices[next] = order[i];
        next += must_move[order[i]];
    }
    next = 0;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = must_move[i] ? moved_indices[next] : i;
        next += must_move[i];
    }
}

static void gather_column(const sl_job *job, sl_gather_source source, char *destination,
                          const uint32_t *order, size_t count, char *buffer) {
    if (source.data == destination)
        source.data = memcpy(buffer, destination, count * source.element_size);
    job->move_kernels->gather_elements(source, order, sizeof *order, count, destination);
}

void sl_sort_leaf(const sl_job *job, sl_thread_team thread_team, const sl_columns *source,
                  sl_segment segment) {
    assert(sl_can_sort_as_leaf(job, thread_team, segment));
    assert(sl_compute_leaf_scratch_bytes(job) <= job->thread_scratch_bytes);
    const sl_request *request = &job->request;
    const size_t count = segment.count, size = request->element_size,
                 index_array_bytes = compute_index_array_bytes(job);
    char *scratch = sl_get_thread_scratch(job, thread_team, 0),
         *index_arrays = scratch + compute_histogram_bytes(job);
    const leaf_workspace workspace = {sl_get_key_view(job, source, segment.start),
                                      (uint32_t *)scratch, (uint32_t *)index_arrays,
                                      (uint32_t *)(index_arrays + index_array_bytes)};
    uint32_t *order = (uint32_t *)(index_arrays + 2 * index_array_bytes);
    char *buffer = index_arrays + 3 * index_array_bytes;

    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    sort_indices(job, &workspace, order, count, segment.min_bucket_index,
                 sl_get_bit_length(segment.span), true);
    if (sl_is_in_place(job))
        skip_redundant_moves(&workspace, order, count,
                             count > MAX_INSERTION_SORT_COUNT &&
                                 sl_get_bit_length(segment.span) <= 2 * compute_pass_bits(count));

    char *destination = request->out.records + segment.start * size;
    if (source->records)
        gather_column(job, (sl_gather_source){source->records + segment.start * size, size, size},
                      destination, order, count, buffer);
    else if (size == sizeof *order)
        memcpy(destination, order, count * size);
    else
        for (size_t i = 0; i < count; i++)
            ((uint64_t *)destination)[i] = order[i];
    if (request->has_separate_keys) {
        const size_t key_size = request->bucket_map.key_size;
        gather_column(job, (sl_gather_source){workspace.keys.data, workspace.keys.stride, key_size},
                      request->out.keys + segment.start * key_size, order, count, buffer);
    }
}
