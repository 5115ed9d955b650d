/* The reader of each format. `tokenizer` is positioned at the start of the data. */
#pragma once

#include "networks/formats/listing.h"
#include "networks/formats/tokenizer.h"

sortlab_status sl_read_json_object(sl_listing *listing, sl_tokenizer tokenizer);
sortlab_status sl_read_pairs(sl_listing *listing, sl_tokenizer tokenizer,
                             bool blank_line_ends_layer);

/* Reads pairs after an optional line of counts, or yukicoder's format. */
sortlab_status sl_read_pairs_with_count_header(sl_listing *listing, sl_tokenizer tokenizer);

/* These set listing->read_info.format if the text is in their format, and otherwise do nothing. */
sortlab_status sl_try_read_calls(sl_listing *listing, const char *text);
sortlab_status sl_try_read_table(sl_listing *listing, sl_tokenizer tokenizer);
sortlab_status sl_try_read_schedule(sl_listing *listing, sl_tokenizer tokenizer);
