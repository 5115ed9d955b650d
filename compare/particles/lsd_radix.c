/* Section 4.4: a serial LSD radix sort that moves whole records, in four passes of 8 bits. */
#include "compare/particles/scatter.h"

static sortlab_status plan_lsd_radix_sort(sl_trial *trial, sortlab_error *error) {
    trial->scratch_size = sl_get_workload_bytes(trial->workload);
    return sl_validate_key_layout(trial, SL_CPU, error);
}

static sortlab_status run_lsd_radix_sort(sl_trial *trial, sortlab_error *error) {
    (void)error;
    enum { RADIX = 256 };
    uint32_t counters[RADIX + 1];
    sl_bins pass = {.records = trial->out,
                    .out = trial->scratch,
                    .record_count = (uint32_t)trial->count,
                    .record_size = (uint32_t)trial->workload->layout.size,
                    .bin_count = 1,
                    .key_count = RADIX,
                    .key_reader = sl_get_key_reader(trial),
                    .counters = counters,
                    .key_stride = 1};
    for (unsigned shift = 0; shift < 32; shift += 8) {
        memset(counters, 0, sizeof counters);
        for (uint32_t i = 0; i < pass.record_count; i++)
            counters[(sl_read_bucket_index(pass.key_reader, sl_get_bin_record(&pass, i)) >> shift) %
                     RADIX]++;
        sl_scan_bin_counters(&pass);
        SL_ISA_SELECT(sl_scatter_bin)(&pass, 0, shift, RADIX - 1);
        char *pass_output = pass.out;
        pass.out = pass.records;
        pass.records = pass_output;
    }
    return SORTLAB_OK;
}

SL_DEFINE_SORTER(sl_lsd_radix) = {.plan_trial = plan_lsd_radix_sort,
                                  .run_trial = run_lsd_radix_sort};
