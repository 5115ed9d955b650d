/* The "machine" object of a comparison, which `sortlab info` also prints. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Returns a new object that describes the CPU, the build and, if `include_gpu`, the GPU. */
json_t *sl_describe_machine(bool include_gpu);
