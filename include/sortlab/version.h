/**
 * @file
 * The sortlab version, at compile time and at run time.
 */
#ifndef SORTLAB_VERSION_H
#define SORTLAB_VERSION_H

#include "sortlab/status.h"

/* The only definition of the version number: CMakeLists.txt parses these three lines. */
#define SORTLAB_VERSION_MAJOR 0
#define SORTLAB_VERSION_MINOR 1
#define SORTLAB_VERSION_PATCH 0

/* Not part of the API. Two levels, so that the arguments are expanded before stringification. */
#define SORTLAB_STRINGIFY_(token) #token
#define SORTLAB_FORMAT_VERSION_(major, minor, patch)                                               \
    SORTLAB_STRINGIFY_(major) "." SORTLAB_STRINGIFY_(minor) "." SORTLAB_STRINGIFY_(patch)

/** The version of the headers, as the string literal "MAJOR.MINOR.PATCH". */
#define SORTLAB_VERSION_STRING                                                                     \
    SORTLAB_FORMAT_VERSION_(SORTLAB_VERSION_MAJOR, SORTLAB_VERSION_MINOR, SORTLAB_VERSION_PATCH)

/**
 * Returns the version of the linked library. With a shared library, it may differ from
 * SORTLAB_VERSION_STRING. Every sortlab library provides this function.
 *
 * @return The static string "MAJOR.MINOR.PATCH".
 */
SORTLAB_API const char *sortlab_get_version(void);

#endif
