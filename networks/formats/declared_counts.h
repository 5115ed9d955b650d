/* The wire and comparator counts that a file declares. */
#pragma once

#include "networks/formats/listing.h"
#include "networks/formats/tokenizer.h"

typedef enum sl_count_kind {
    SL_NO_COUNT,
    SL_WIRE_COUNT,
    SL_COMPARATOR_COUNT,
    SL_AMBIGUOUS_COUNT /* "size" is used for both. */
} sl_count_kind;

/* Classifies a key such as "N", "num_inputs" or "comparator count". */
sl_count_kind sl_classify_count_key(const char *key, size_t length);

/* Records a count. Fails if the file has already declared a different count of the same kind. */
sortlab_status sl_record_declared_count(sl_listing *listing, sl_count_kind kind, uint32_t count,
                                        uint32_t line);

/* Records the counts in the titles, labels and comments from `tokenizer` up to `end`: "KEY = N",
 * "KEY: N", "N KEY", and the array extents "[M][2]" and "shape: (M, 2)". */
sortlab_status sl_scan_declared_counts(sl_listing *listing, sl_tokenizer tokenizer,
                                       const char *end);
