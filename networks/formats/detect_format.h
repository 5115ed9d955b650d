/* Format detection for network files. */
#pragma once

#include "networks/formats/listing.h"

/* Detects the format of the NUL-terminated `text`, and parses it into `listing`. */
sortlab_status sl_read_listing(sl_listing *listing, const char *text);
