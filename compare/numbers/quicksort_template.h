/* Parikh's quicksorts for one value type. Define VALUE and ADD_TYPE_SUFFIX before each inclusion.
 * `depth` levels of splitting create work for 2^depth threads. */

#define PARTITION_VALUES ADD_TYPE_SUFFIX(partition_values)
#define QUICKSORT_VALUES ADD_TYPE_SUFFIX(quicksort_values)
#define PARTITION_AND_SORT_VALUES ADD_TYPE_SUFFIX(partition_and_sort_values)
#define SORT_AND_MERGE_VALUES ADD_TYPE_SUFFIX(sort_and_merge_values)

/* Hoare partition with values[0] as the pivot. Returns the length of the front partition, in [1,
 * count - 1]. */
static size_t PARTITION_VALUES(VALUE *values, size_t count) {
    const VALUE pivot = values[0];
    for (size_t i = 0, j = count - 1;; i++, j--) {
        while (values[i] < pivot)
            i++;
        while (values[j] > pivot)
            j--;
        if (i >= j)
            return j + 1;
        const VALUE value = values[i];
        values[i] = values[j];
        values[j] = value;
    }
}

/* Recursing only on the shorter partition bounds the stack depth by log2(count). */
static void QUICKSORT_VALUES(VALUE *values, size_t count) {
    while (count > 1) {
        const size_t front_count = PARTITION_VALUES(values, count),
                     back_count = count - front_count;
        QUICKSORT_VALUES(front_count < back_count ? values : values + front_count,
                         sl_min(front_count, back_count));
        values += front_count < back_count ? front_count : 0;
        count = sl_max(front_count, back_count);
    }
}

static void PARTITION_AND_SORT_VALUES(VALUE *values, size_t count, unsigned depth) {
    if (depth == 0 || count < 2) {
        QUICKSORT_VALUES(values, count);
        return;
    }
    const size_t front_count = PARTITION_VALUES(values, count);
#pragma omp task
    PARTITION_AND_SORT_VALUES(values, front_count, depth - 1);
    PARTITION_AND_SORT_VALUES(values + front_count, count - front_count, depth - 1);
}

/* Sorts both halves, then merges them backward. `merge_buffer` has capacity count / 2 and receives
 * the upper half, which the merge would otherwise overwrite. */
static void SORT_AND_MERGE_VALUES(VALUE *values, size_t count, VALUE *merge_buffer,
                                  unsigned depth) {
    if (depth == 0 || count < 2) {
        QUICKSORT_VALUES(values, count);
        return;
    }
    size_t upper_count = count / 2, lower_count = count - upper_count;
#pragma omp task
    SORT_AND_MERGE_VALUES(values, lower_count, merge_buffer, depth - 1);
    SORT_AND_MERGE_VALUES(values + lower_count, upper_count, merge_buffer + lower_count / 2,
                          depth - 1);
#pragma omp taskwait
    memcpy(merge_buffer, values + lower_count, upper_count * sizeof *values);
    while (upper_count)
        values[--count] = lower_count && values[lower_count - 1] > merge_buffer[upper_count - 1]
                              ? values[--lower_count]
                              : merge_buffer[--upper_count];
}

static void ADD_TYPE_SUFFIX(sort_trial)(const sl_trial *trial, bool should_merge, unsigned depth) {
    if (should_merge)
        SORT_AND_MERGE_VALUES((VALUE *)trial->out, trial->count, (VALUE *)trial->scratch, depth);
    else
        PARTITION_AND_SORT_VALUES((VALUE *)trial->out, trial->count, depth);
}

#undef PARTITION_VALUES
#undef QUICKSORT_VALUES
#undef PARTITION_AND_SORT_VALUES
#undef SORT_AND_MERGE_VALUES
#undef VALUE
#undef ADD_TYPE_SUFFIX
