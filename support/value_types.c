/* The traits and key maps of the value types. */
#include "support/value_types.h"

#include "support/error.h"

#include <float.h>
#include <stddef.h>

const char *const sl_value_type_names[] = {"int32", "uint32", "int64", "uint64", "int16", "uint16",
                                           "int8",  "uint8",  "float", "double", NULL};

sl_value_traits sl_get_value_traits(sortlab_value_type type) {
    static const sl_value_traits traits[SL_VALUE_TYPE_COUNT] = {
        [SORTLAB_INT32] = {4, true, 0},
        [SORTLAB_UINT32] = {4, false, 0},
        [SORTLAB_INT64] = {8, true, 0},
        [SORTLAB_UINT64] = {8, false, 0},
        [SORTLAB_INT16] = {2, true, 0},
        [SORTLAB_UINT16] = {2, false, 0},
        [SORTLAB_INT8] = {1, true, 0},
        [SORTLAB_UINT8] = {1, false, 0},
        [SORTLAB_FLOAT] = {4, true, FLT_MANT_DIG - 1},
        [SORTLAB_DOUBLE] = {8, true, DBL_MANT_DIG - 1},
    };
    return traits[type];
}

sl_key_map sl_get_key_map(sortlab_value_type type, bool largest_first) {
    const sl_value_traits traits = sl_get_value_traits(type);
    const uint64_t sign_bit = UINT64_C(1) << (8 * traits.size - 1);
    if (traits.mantissa_bits)
        return (sl_key_map){largest_first ? sign_bit : 0, sign_bit - 1,
                            (UINT64_C(1) << traits.mantissa_bits) - 1};
    return (sl_key_map){(traits.is_signed ? 0 : sign_bit) ^ (largest_first ? 2 * sign_bit - 1 : 0),
                        0, 0};
}

sortlab_status sl_validate_value_type(sortlab_value_type type, sortlab_error *error) {
    if ((unsigned)type >= SL_VALUE_TYPE_COUNT)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "type is %d; expected a sortlab_value_type from 0 to %d", (int)type,
                       SL_VALUE_TYPE_COUNT - 1);
    return SORTLAB_OK;
}
