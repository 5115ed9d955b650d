/* Validation of identifiers in generated code. */
#pragma once

#include "sortlab/status.h"

/* Rejects a function or module name with which the code of `format` would not compile. */
sortlab_status sl_validate_identifier(const char *identifier, const char *format,
                                      sortlab_error *error);
