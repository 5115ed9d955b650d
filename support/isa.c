/* Detects the CPU's instruction set level, and applies the SORTLAB_ISA environment variable. */
#include "support/isa.h"

#include "support/arithmetic.h"
#include "support/error.h"

#include <stdlib.h>
#include <strings.h>

static const char *const level_names[] = {"baseline", "avx2", "avx512"};

static sl_isa detect_cpu_level(void) {
#ifdef __x86_64__
    if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
          __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt")))
        return SL_ISA_BASELINE;
    if (!(__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")))
        return SL_ISA_AVX2;
    return SL_ISA_AVX512;
#else
    return SL_ISA_BASELINE;
#endif
}

/* The highest level that SORTLAB_ISA allows, or -1 if its value is invalid. */
static int get_max_allowed_level(void) {
    const char *name = getenv("SORTLAB_ISA");
    if (!name || !*name)
        return SL_ISA_AVX512;
    for (int level = 0; level < (int)SL_LENGTH(level_names); level++)
        if (strcasecmp(name, level_names[level]) == 0)
            return level;
    return -1;
}

sl_isa sl_get_isa_level(void) {
    const sl_isa level = detect_cpu_level();
    const int max_level = get_max_allowed_level();
    return max_level >= 0 && max_level < (int)level ? (sl_isa)max_level : level;
}

const char *sl_get_isa_name(sl_isa level) {
    return level_names[level];
}

sortlab_status sl_validate_isa_environment(sortlab_error *error) {
    if (get_max_allowed_level() < 0)
        return SL_FAIL(error, SORTLAB_INVALID, "SORTLAB_ISA is '%s'; use baseline, avx2 or avx512",
                       getenv("SORTLAB_ISA"));
    return SORTLAB_OK;
}
