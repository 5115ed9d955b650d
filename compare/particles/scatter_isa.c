/* sl_scatter_bin, compiled once per instruction set level. */
#include "compare/particles/scatter.h"

#include "counting/kernels/record_moves.h"

SL_INLINE void scatter_records(size_t width, size_t record_size, sl_bins bins, uint32_t bin,
                               unsigned shift, uint32_t mask) {
    for (uint32_t i = sl_get_bin_start(&bins, bin), end = sl_get_bin_start(&bins, bin + 1); i < end;
         i++) {
        const char *record = bins.records + i * record_size;
        const uint32_t output_index = (*sl_get_bin_counter(
            &bins, sl_read_bucket_index(bins.key_reader, record) >> shift & mask, bin))++;
        sl_move_record(width, record_size, bins.out + output_index * record_size, record);
    }
}

void SL_ISA_NAME(sl_scatter_bin)(const sl_bins *bins, uint32_t bin, unsigned shift, uint32_t mask) {
    SL_DISPATCH_WIDTH(scatter_records, bins->record_size, *bins, bin, shift, mask);
}
