/* Argument validation shared by the CPU and GPU row executors. */
#pragma once

#include "sortlab/rows.h"
#include "support/linkage.h"

SL_EXTERN sortlab_status sl_validate_rows_spec(const sortlab_network *network,
                                               sortlab_rows_spec spec, sortlab_error *error);

SL_EXTERN sortlab_status sl_validate_rows(const sortlab_rows *rows, uint32_t wire_count,
                                          sortlab_rows_spec spec, sortlab_error *error);
