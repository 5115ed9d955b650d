#include "gpu/enumerate/register_source.h"

#include "embedded.h" /* The build writes it. */
#include "gpu/enumerate/bitsliced.h"

#include <stdio.h>
#include <stdlib.h>

/* A thread has at most 255 registers, and the machine needs some besides the wires. */
enum { MAX_WIRE_REGISTERS = 160, RESERVED_REGISTERS = 40, REGISTERS_PER_MULTIPROCESSOR = 65536 };

/* More than these would take seconds to compile, or gigabytes to note the exchanges. */
enum { MAX_UNROLLED_PLANES = 4096, MAX_RECORDED_STEPS = 8192 };

bool sl_gpu_bitsliced_can_use_registers(const sl_bitsliced_job *job, size_t comparator_count) {
    return job->pattern_wire_count &&
           job->inputs.wire_count * job->plane_count <= MAX_WIRE_REGISTERS &&
           comparator_count * job->plane_count <= MAX_UNROLLED_PLANES &&
           job->max_steps <= MAX_RECORDED_STEPS && sl_jit_is_available();
}

unsigned sl_get_register_kernel_occupancy(const sl_bitsliced_job *job) {
    const uint64_t register_count =
        sl_round_up(job->inputs.wire_count * job->plane_count + RESERVED_REGISTERS, 8);
    return (unsigned)sl_min(
        REGISTERS_PER_MULTIPROCESSOR / SL_REGISTER_BLOCK_THREADS / register_count, 8);
}

sortlab_status sl_generate_register_source(const sl_bitsliced_job *job, sl_jit_source *source,
                                           sortlab_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return SL_OUT_OF_MEMORY(error);
    fprintf(stream,
            "constexpr unsigned BLOCK_THREADS = %d, RESIDENT_BLOCKS = %u, WIRE_COUNT = %u, "
            "PLANE_COUNT = %u, "
            "ALPHABET_SIZE = %u, PATTERN_WIRE_COUNT = %u, PERIOD = %u, PERIOD_WORD_COUNT = %u, "
            "PREFIX_DEPTH = %u, "
            "UNTIL_DEPTH = %u, REPEAT_DEPTH = %u, MAX_STEPS = %u;\n#define LAYER_CASES",
            SL_REGISTER_BLOCK_THREADS, sl_get_register_kernel_occupancy(job),
            job->inputs.wire_count, job->plane_count, (unsigned)job->inputs.alphabet_size,
            job->pattern_wire_count, (unsigned)job->period,
            (unsigned)job->period_block_count * SL_WORDS_PER_BLOCK, job->prefix_depth,
            job->until_depth, job->repeat_depth, job->max_steps);
    for (uint32_t layer = 0; layer < sl_get_bitsliced_depth(job); layer++) {
        fprintf(stream, " case %u:", layer);
        for (uint32_t i = job->layer_starts[layer]; i < job->layer_starts[layer + 1]; i++)
            fprintf(stream, " APPLY_COMPARATOR(%u, %u)", job->comparators[i].min,
                    job->comparators[i].max);
        fputs(" break;", stream);
    }
    fputs("\n#include \"gpu/enumerate/register_kernel.cuh\"\n", stream);
    if (fclose(stream) != 0) {
        free(text);
        return SL_OUT_OF_MEMORY(error);
    }
    *source = (sl_jit_source){text, "simulate_in_registers", embedded_paths, embedded_texts,
                              (int)SL_LENGTH(embedded_paths)};
    return SORTLAB_OK;
}
