/* Finds the bucket boundaries by searching the sorted keys, and prints them. */
#include "cli/commands/sort/buckets.h"

#include "cli/render/table.h"
#include "io/cells.h"
#include "support/key_view.h"

#include <inttypes.h>

/* With more buckets, the table and Markdown formats print a summary. CSV and JSON list them all. */
enum { MAX_LISTED_BUCKETS = 32 };

/* Iterates over the nonempty buckets. */
typedef struct bucket_iterator {
    const sortlab_sort_spec *spec;
    sl_key_view keys;
    uint64_t start, count;
} bucket_iterator;

static bool advance_bucket(bucket_iterator *bucket) {
    bucket->start += bucket->count;
    if (bucket->start == bucket->spec->count)
        return false;
    const uint64_t bucket_index = sl_get_bucket_index(bucket->keys, bucket->start);
    bucket->count =
        sl_find_upper_bound(bucket->keys, bucket->start + 1, bucket->spec->count, bucket_index) -
        bucket->start;
    return true;
}

static sl_cell format_bucket_key(const bucket_iterator *bucket) {
    const sortlab_key_type type = bucket->spec->key_type;
    const sl_bucket_map ascending_map =
        sl_create_bucket_map(type, sl_get_full_key_range(type), false);
    const int64_t key = sl_map_full_range_bucket_to_key(
        type, sl_map_key_to_bucket(&ascending_map,
                                   bucket->keys.data + bucket->start * bucket->keys.stride));
    return sl_format_cell(sl_is_key_signed(type) ? SORTLAB_INT64 : SORTLAB_UINT64, &key);
}

/* Streams the output: cli_table and Jansson would buffer up to one row per record. */
static void print_all_buckets(bucket_iterator bucket, bool is_json) {
    if (is_json)
        printf("{\"records\": %" PRIu64 ", \"record_size\": %zu, \"buckets\": [",
               bucket.spec->count, bucket.spec->record_size);
    else
        puts("key,first,records");
    while (advance_bucket(&bucket) && !ferror(stdout)) {
        if (is_json)
            printf("%s\n  {\"key\": %s, \"first\": %" PRIu64 ", \"records\": %" PRIu64 "}",
                   bucket.start ? "," : "", format_bucket_key(&bucket).text, bucket.start,
                   bucket.count);
        else
            printf("%s,%" PRIu64 ",%" PRIu64 "\n", format_bucket_key(&bucket).text, bucket.start,
                   bucket.count);
    }
    if (is_json)
        puts("\n]}");
}

static void add_bucket_row(cli_table *table, const char *label, const bucket_iterator *bucket) {
    if (label)
        cli_table_add_cell(table, "%s", label);
    cli_table_add_cell(table, "%s", format_bucket_key(bucket).text);
    cli_table_add_cell(table, "%" PRIu64, bucket->start);
    cli_table_add_cell(table, "%" PRIu64, bucket->count);
}

static void print_bucket_summary(const bucket_iterator begin, int format) {
    uint64_t bucket_count = 0;
    bucket_iterator first = begin, last = begin, smallest = begin, largest = begin;
    for (bucket_iterator bucket = begin; advance_bucket(&bucket); last = bucket, bucket_count++) {
        first = bucket_count ? first : bucket;
        smallest = bucket_count && smallest.count <= bucket.count ? smallest : bucket;
        largest = largest.count >= bucket.count ? largest : bucket;
    }
    printf("Sorted %" PRIu64 " record%s of %zu bytes into %" PRIu64 " bucket%s.\n\n",
           begin.spec->count, begin.spec->count == 1 ? "" : "s", begin.spec->record_size,
           bucket_count, bucket_count == 1 ? "" : "s");
    cli_table table = {0};
    if (bucket_count <= MAX_LISTED_BUCKETS) {
        cli_table_add_columns(&table, "key|first|records");
        for (bucket_iterator bucket = begin; advance_bucket(&bucket);)
            add_bucket_row(&table, NULL, &bucket);
        cli_table_print(&table, format, stdout);
        return;
    }
    cli_table_add_columns(&table, "bucket|key|first|records");
    add_bucket_row(&table, "first", &first);
    add_bucket_row(&table, "last", &last);
    add_bucket_row(&table, "smallest", &smallest);
    add_bucket_row(&table, "largest", &largest);
    cli_table_print(&table, format, stdout);
    puts("\n--format csv lists every bucket.");
}

void cli_print_buckets(const sortlab_sort_spec *spec, const char *sorted, int format) {
    const sl_bucket_map bucket_map = sl_create_bucket_map(
        spec->key_type, sl_get_full_key_range(spec->key_type), spec->descending);
    const bucket_iterator begin = {
        .spec = spec,
        .keys = {&bucket_map, spec->keys ? spec->sorted_keys : sorted + spec->key_offset,
                 spec->keys ? bucket_map.key_size : spec->record_size}};
    if (format == FORMAT_CSV || format == FORMAT_JSON)
        print_all_buckets(begin, format == FORMAT_JSON);
    else
        print_bucket_summary(begin, format);
}
