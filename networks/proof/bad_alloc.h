/* CaDiCaL's C interface propagates std::bad_alloc, which terminates the program if uncaught. */
#pragma once

#include "support/linkage.h"

#include <stdbool.h>

/* Calls callback(context). Returns false if it threw std::bad_alloc. */
SL_EXTERN bool sl_catch_bad_alloc(void (*callback)(void *), void *context);
