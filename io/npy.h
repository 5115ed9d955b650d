/* The header of a NumPy .npy file, format versions 1 to 3. To write an array with the same dtype
 * and shape as an input, copy the input's header bytes. */
#pragma once

#include "sortlab/status.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

enum { SL_NPY_MAX_DIMENSIONS = 64 };

typedef struct sl_shape {
    size_t dimension_count;
    uint64_t extents[SL_NPY_MAX_DIMENSIONS];
} sl_shape;

/* Byte order flags, relative to the host. Single bytes and byte strings have neither. */
enum { SL_NPY_NATIVE_ORDER = 1, SL_NPY_SWAPPED_ORDER = 2 };

typedef struct sl_npy_header {
    size_t size; /* In bytes; also the file offset of the data. */
    json_t *descr;
    bool is_fortran_order;
    sl_shape shape;
    uint64_t item_count, item_size;
} sl_npy_header;

/* The dtype of an array item, or of one field of a structured item. */
typedef struct sl_npy_field {
    /* NumPy's kind code, such as 'i', 'u' or 'f'; '{' if structured, '[' for a subarray. */
    char kind;
    unsigned byte_orders; /* The union of the byte order flags of its scalars. */
    uint64_t offset, size;
} sl_npy_field;

bool sl_npy_has_magic(const char *bytes, size_t size);

/* Parses the header of the file `bytes`, and checks that the data size equals the declared size.
 * After success, call sl_npy_free_header. */
sortlab_status sl_npy_read_header(sl_npy_header *header, const char *bytes, size_t size,
                                  sortlab_error *error);
void sl_npy_free_header(sl_npy_header *header);

sl_npy_field sl_npy_get_item_type(const sl_npy_header *header);

/* Visits each field that is not itself structured. A nested one is named "outer.inner". */
typedef void sl_npy_field_visitor(void *context, const char *name, sl_npy_field field);
void sl_npy_visit_fields(const sl_npy_header *header, sl_npy_field_visitor *visit, void *context);

typedef struct sl_npy_shape_text {
    char text[SL_NPY_MAX_DIMENSIONS * sizeof "18446744073709551615, "];
} sl_npy_shape_text;

/* The shape as a Python tuple. */
sl_npy_shape_text sl_npy_format_shape(const sl_shape *shape);

/* Writes the header of a numeric array in C order and native byte order. */
void sl_npy_write_header(char kind, unsigned item_size, const sl_shape *shape, FILE *stream);
