/* A file of records, .npy or raw, and the location of its keys. */
#pragma once

#include "io/input_file.h"
#include "sortlab/records.h"

typedef struct sl_record_options {
    /* A field name, a column index, or TYPE@OFFSET. May be NULL for a one-dimensional array. */
    const char *key;
    uint64_t record_size; /* May be 0 for a .npy file. */
} sl_record_options;

typedef struct sl_record_file {
    sl_input_file file;
    size_t header_size; /* 0 for a raw file. */
    const char *records;
    sortlab_sort_spec spec; /* The record count, the record size and the key's location. */
    /* The storage of `spec.keys`, if the file's keys are not in native byte order. */
    void *swapped_keys;
    /* After a failure: the SL_*_OPTION flags of the options that may have caused it. */
    unsigned suspect_options;
} sl_record_file;

enum { SL_KEY_OPTION = 1, SL_RECORD_SIZE_OPTION = 2 };

/* Reads a snapshot of the file. Call sl_close_records even after a failure. */
sortlab_status sl_open_records(sl_record_file *input, const char *path, sl_record_options options,
                               sortlab_error *error);
void sl_close_records(sl_record_file *input);

/* The parsing step of sl_open_records: from `input->file`, sets every field except `records` and
 * `swapped_keys`. `*is_key_swapped` is set if the keys are not in native byte order. */
sortlab_status sl_describe_records(sl_record_file *input, sl_record_options options,
                                   bool *is_key_swapped, sortlab_error *error);
