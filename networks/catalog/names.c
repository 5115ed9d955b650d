/* The tables of the layers, schemes and families that a schedule can name. */
#include "networks/catalog/names.h"

#include "networks/catalog/families.h"
#include "sortlab/schedule.h"
#include "support/arithmetic.h"

#include <string.h>
#include <strings.h>

static const sl_catalog_entry named_layers[] = {
    {"K1", .schedule = "line(1,even)"},    {"K2", .schedule = "line(1,odd)"},
    {"K2*", .schedule = "ring(1,odd)"},    {"K1+", .schedule = "ring(jump,even)"},
    {"K2+", .schedule = "ring(jump,odd)"}, {"S1", .schedule = "line(2,even)"},
    {"S2", .schedule = "line(2,odd)"},
};

static const sl_catalog_entry named_networks[] = {
    {"linear", .schedule = "repeat(K1,K2)"},
    {"ring", .schedule = "repeat(K2*,K1)"},
    {"hybrid", .schedule = "until(K1+,K2+), repeat(K1,K2*)"},
    {"hybrid:D", .schedule = "take(D,K1+,K2+), repeat(K1,K2*)"},
    {"hybrid-alternating", .schedule = "repeat(K2*,K1+,K1,K2+)"},
    {"batcher", .build = sl_build_batcher, .summary = "Batcher's odd-even merge sort"},
    {"merge-exchange", .build = sl_build_merge_exchange,
     .summary = "Knuth's form of it, smaller between powers of two"},
    {"bitonic", .build = sl_build_bitonic, .summary = "Batcher's bitonic sort"},
    {"pairwise", .build = sl_build_pairwise, .summary = "Parberry's pairwise network"},
    {"bose-nelson", .build = sl_build_bose_nelson, .summary = "Bose and Nelson's merge sort"},
    {"balanced", .build = sl_build_balanced, .summary = "The periodic balanced network"},
    {"shell", .build = sl_build_shell, .summary = "Shell sort with increments n/2, n/4, ... 1"},
    {"pratt", .build = sl_build_pratt, .summary = "Shell sort with increments 2^p 3^q"},
    {"shearsort", .build = sl_build_shearsort, .summary = "Rows and columns of a mesh in turn"},
};

static const sl_catalog_entry *find_entry(const sl_catalog_entry *table, size_t entry_count,
                                          const char *name, size_t length, const char *suffix) {
    for (size_t i = 0; i < entry_count; i++)
        if (!strncasecmp(table[i].name, name, length) && !strcmp(table[i].name + length, suffix))
            return &table[i];
    return NULL;
}

const sl_catalog_entry *sl_find_catalog_entry(const char *name, size_t length, bool has_argument) {
    const char *suffix = has_argument ? ":D" : "";
    const sl_catalog_entry *layer_entry =
        find_entry(named_layers, SL_LENGTH(named_layers), name, length, suffix);
    return layer_entry
               ? layer_entry
               : find_entry(named_networks, SL_LENGTH(named_networks), name, length, suffix);
}

sortlab_name sortlab_schedule_name(size_t index) {
    if (index >= SL_LENGTH(named_networks))
        return (sortlab_name){0};
    const sl_catalog_entry *entry = &named_networks[index];
    return (sortlab_name){entry->name, entry->schedule ? entry->schedule : entry->summary};
}
