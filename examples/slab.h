/* The physics of the two transport examples: a particle beam enters a slab, in which particles
 * move, scatter, and are absorbed or escape. Lengths are in mean free paths. */
#ifndef SLAB_H
#define SLAB_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __CUDACC__
#define SLAB_FUNCTION static inline __host__ __device__
#else
#define SLAB_FUNCTION static inline
#endif

#define THICKNESS 2.0
#define SCATTERING_PROBABILITY 0.7

enum { PARTICLE_COUNT = 200000 };

/* A particle's next event or terminal state. This is the sort key. */
enum { FLY, COLLIDE, ABSORBED, REFLECTED, TRANSMITTED, UNCOLLIDED, EVENT_COUNT };
enum { FIRST_TERMINAL_EVENT = ABSORBED };

typedef struct particle {
    int32_t event;
    uint32_t collision_count;
    uint64_t random_state; /* Per particle, so its history is independent of its array index. */
    double depth, cosine;
} particle;

/* A uniform random number in (0, 1), from SplitMix64. */
SLAB_FUNCTION double sample_uniform(particle *p) {
    uint64_t bits = p->random_state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return ((double)((bits ^ bits >> 31) >> 12) + 0.5) / (double)(UINT64_C(1) << 52);
}

SLAB_FUNCTION particle create_particle(uint64_t particle_index) {
    const particle p = {FLY, 0, particle_index, 0.0, 1.0};
    return p;
}

SLAB_FUNCTION void advance_particle(particle *p) {
    p->depth -= p->cosine * log(sample_uniform(p));
    if (p->depth < 0)
        p->event = REFLECTED;
    else if (p->depth > THICKNESS)
        p->event = p->collision_count ? TRANSMITTED : UNCOLLIDED;
    else
        p->event = COLLIDE;
}

SLAB_FUNCTION void collide_particle(particle *p) {
    p->collision_count++;
    p->event = sample_uniform(p) < SCATTERING_PROBABILITY ? FLY : ABSORBED;
    p->cosine = 2 * sample_uniform(p) - 1;
}

/* The reference: simulates one particle to termination, without sorting. */
SLAB_FUNCTION int32_t simulate_history(uint64_t particle_index) {
    particle p = create_particle(particle_index);
    while (p.event < FIRST_TERMINAL_EVENT)
        if (p.event == FLY)
            advance_particle(&p);
        else
            collide_particle(&p);
    return p.event;
}

/* Prints the fraction of particles in each terminal state. Returns whether `event_counts` equals
 * `expected` and the uncollided count obeys the Beer-Lambert law. */
static inline bool report_results(int step_count, const uint64_t *event_counts,
                                  const uint64_t *expected) {
    const char *const names[] = {"absorbed", "reflected", "transmitted", "uncollided"};
    bool is_correct = true;
    printf("%d particles, regrouped %d times\n", PARTICLE_COUNT, step_count);
    for (int event = FIRST_TERMINAL_EVENT; event < EVENT_COUNT; event++) {
        printf("%-12s %.4f\n", names[event - FIRST_TERMINAL_EVENT],
               (double)event_counts[event] / PARTICLE_COUNT);
        is_correct = is_correct && event_counts[event] == expected[event];
    }
    const double mean = PARTICLE_COUNT * exp(-THICKNESS);
    is_correct = is_correct && fabs((double)event_counts[UNCOLLIDED] - mean) < 5 * sqrt(mean);
    puts(is_correct ? "The same as following each particle alone." : "WRONG");
    return is_correct;
}

#endif
