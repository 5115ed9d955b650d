/* UTF-8 validation for text that is embedded in XML. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The length in bytes of the UTF-8 sequence at `start`; 0 if it is malformed, an ASCII control
 * character below U+0020, or not a valid XML character. */
static inline int sl_get_xml_character_length(const char *start) {
    const unsigned char *text = (const unsigned char *)start;
    if (*text < 0x80)
        return *text >= ' ';
    const int length = *text < 0xC2   ? 0
                       : *text < 0xE0 ? 2
                       : *text < 0xF0 ? 3
                       : *text < 0xF5 ? 4
                                      : 0;
    uint32_t code_point = *text & 0x7FU >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code_point = code_point << 6 | (text[i] & 0x3F);
    }
    const bool is_allowed =
        length == 4   ? code_point >= 0x10000 && code_point <= 0x10FFFF
        : length == 3 ? code_point >= 0x800 && code_point < 0xFFFE && code_point >> 11 != 0x1B
                      : true;
    return is_allowed ? length : 0;
}
