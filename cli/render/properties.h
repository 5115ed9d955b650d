/* Name-value tables, such as the output of `sortlab info`. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* Prints a flat JSON object as a table of names and values, in any format but JSON. */
void cli_print_properties(const json_t *properties, int format, FILE *stream);
