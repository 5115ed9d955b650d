/**
 * @file
 * The value types that a network can sort.
 *
 * Floating-point values keep their bit patterns. They are ordered numerically, with -0 less than
 * +0; NaNs go last in both ascending and descending order.
 */
#ifndef SORTLAB_VALUES_H
#define SORTLAB_VALUES_H

/** The element type of an array of values. The zero value is SORTLAB_INT32. */
typedef enum sortlab_value_type {
    SORTLAB_INT32,
    SORTLAB_UINT32,
    SORTLAB_INT64,
    SORTLAB_UINT64,
    SORTLAB_INT16,
    SORTLAB_UINT16,
    SORTLAB_INT8,
    SORTLAB_UINT8,
    SORTLAB_FLOAT,
    SORTLAB_DOUBLE
} sortlab_value_type;

#endif
