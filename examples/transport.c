/* Event-based Monte Carlo particle transport. Each step sorts the particles by their next event, so
 * that each event type is one loop over contiguous records. Terminated particles are dropped. */
#include "slab.h"

#include <sortlab/counting.h>
#include <stdlib.h>

static sortlab_error error = {"out of memory"};

static void require_success(bool success) {
    if (!success) {
        fprintf(stderr, "transport: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    uint64_t bucket_offsets[EVENT_COUNT + 1];
    sortlab_sort_spec spec = {
        .count = PARTICLE_COUNT,
        .record_size = sizeof(particle),
        .key_type = SORTLAB_KEY_I32,
        .key_offset = offsetof(particle, event),
        .range = &(sortlab_key_range){0, EVENT_COUNT - 1},
        .offsets = bucket_offsets,
    };
    /* The scratch size also suffices for every smaller count, so the loop does not allocate. */
    size_t scratch_size = 0;
    require_success(sortlab_scratch_size(&spec, SORTLAB_SORT, &scratch_size, &error) == SORTLAB_OK);
    spec.scratch = malloc(scratch_size);
    spec.scratch_size = scratch_size;
    particle *bank = malloc(PARTICLE_COUNT * sizeof *bank),
             *alternate_bank = malloc(PARTICLE_COUNT * sizeof *alternate_bank);
    require_success(spec.scratch && bank && alternate_bank);
    for (uint64_t i = 0; i < PARTICLE_COUNT; i++)
        bank[i] = create_particle(i);

    uint64_t event_counts[EVENT_COUNT] = {0};
    int step_count = 0;
    for (; spec.count > 0; step_count++) {
        require_success(sortlab_sort(&spec, bank, alternate_bank, &error) == SORTLAB_OK);
        particle *const sorted = alternate_bank;
        alternate_bank = bank;
        bank = sorted;

        for (uint64_t i = bucket_offsets[FLY]; i < bucket_offsets[FLY + 1]; i++)
            advance_particle(&bank[i]);
        for (uint64_t i = bucket_offsets[COLLIDE]; i < bucket_offsets[COLLIDE + 1]; i++)
            collide_particle(&bank[i]);
        for (int terminal_event = FIRST_TERMINAL_EVENT; terminal_event < EVENT_COUNT;
             terminal_event++)
            event_counts[terminal_event] +=
                bucket_offsets[terminal_event + 1] - bucket_offsets[terminal_event];
        spec.count = bucket_offsets[FIRST_TERMINAL_EVENT];
    }
    free(spec.scratch);
    free(bank);
    free(alternate_bank);

    uint64_t expected[EVENT_COUNT] = {0};
    for (uint64_t i = 0; i < PARTICLE_COUNT; i++)
        expected[simulate_history(i)]++;
    return report_results(step_count, event_counts, expected) ? EXIT_SUCCESS : EXIT_FAILURE;
}
