/* The smallest known size and depth of a sorting network for 2 to 32 wires. */
#include "sortlab/verify.h"
#include "support/arithmetic.h"

sortlab_record sortlab_best_known(uint32_t wire_count) {
    static const sortlab_record records[] = {
        {1, 1},    {3, 3},    {5, 3},    {9, 5},    {12, 5},   {16, 6},   {19, 6},   {25, 7},
        {29, 7},   {35, 8},   {39, 8},   {45, 9},   {51, 9},   {56, 9},   {60, 9},   {71, 10},
        {77, 11},  {85, 11},  {91, 11},  {99, 12},  {106, 12}, {114, 12}, {120, 12}, {130, 13},
        {138, 13}, {147, 13}, {155, 13}, {164, 14}, {172, 14}, {180, 14}, {185, 14}};
    return wire_count >= 2 && wire_count - 2 < SL_LENGTH(records) ? records[wire_count - 2]
                                                                  : (sortlab_record){0};
}
