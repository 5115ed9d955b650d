/* Iterates over the instruction-set levels of this CPU:
 *
 *     for (int level = 0; select_isa_level(level); level++) ... */
#pragma once

#include "support/isa.h"

#include <stdlib.h>

static inline bool select_isa_level(int level) {
    if (level > SL_ISA_AVX512)
        return false;
    setenv("SORTLAB_ISA", sl_get_isa_name((sl_isa)level), 1);
    return (int)sl_get_isa_level() == level;
}
