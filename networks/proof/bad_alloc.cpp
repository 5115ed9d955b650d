/* The exception barrier between CaDiCaL and the C callers. */
#include "networks/proof/bad_alloc.h"

#include <new>

bool sl_catch_bad_alloc(void (*callback)(void *), void *context) {
    try {
        callback(context);
        return true;
    } catch (const std::bad_alloc &) {
        return false;
    }
}
