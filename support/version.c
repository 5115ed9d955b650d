/* The run-time version query. */
#include "sortlab/version.h"

/* Weak, because every public library exports a copy, and a program may link several of them. */
__attribute__((weak)) const char *sortlab_get_version(void) {
    return SORTLAB_VERSION_STRING;
}
