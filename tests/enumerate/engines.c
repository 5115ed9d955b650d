/* Compares the fast engines with the scalar engine, and with each other where it is too slow. */
#include "tests/enumerate/fixtures.h"
#include "tests/helpers/isa_levels.h"

#include <criterion/criterion.h>
#include <omp.h>

static const sortlab_steps_device CPU = SORTLAB_STEPS_ON_CPU, GPU = SORTLAB_STEPS_ON_GPU;

static sortlab_steps_job create_small_job(const sortlab_network *network, uint64_t seed) {
    static const uint64_t alphabet_sizes[] = {SORTLAB_PERMUTATIONS, 1, 2, 3, 4, 5, 9, 17};
    sortlab_steps_job job = {network, alphabet_sizes[seed / 7 % 8], .inversions = true};
    while (job.letters > 4 && job.letters * network->wires > 45)
        job.letters--;
    return job;
}

static void check_random_networks(sortlab_engine engine, size_t max_until_depth,
                                  sortlab_steps_device device, uint64_t first_seed,
                                  uint64_t seed_count) {
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        sortlab_network network =
            create_random_network(seed, (uint32_t)(1 + seed % 7), max_until_depth);
        sortlab_steps_job job = create_small_job(&network, seed);
        job.inversions = network.until_depth <= 2 && engine == SORTLAB_CHAINS;
        sortlab_steps expected = count_steps(job, SORTLAB_SCALAR, CPU);
        expect_equal_results(&expected, count_steps(job, engine, device), seed);
        sortlab_steps_free(&expected);
        sortlab_network_free(&network);
    }
}

/* Uses wire counts at which the tables span several tiles and passes, with both radixes. */
static void check_wide_networks(sortlab_steps_device device, uint64_t first_seed,
                                uint64_t seed_count) {
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        sortlab_network network =
            create_random_network(seed, (uint32_t)(14 + seed % 8), seed % 4 ? 0 : 2);
        const sortlab_steps_job job = {&network, network.wires < 15 ? 3 : 2};
        sortlab_steps expected = count_steps(job, SORTLAB_EXHAUSTIVE, CPU);
        expect_equal_results(&expected, count_steps(job, SORTLAB_CHAINS, device), seed);
        sortlab_steps_free(&expected);
        sortlab_network_free(&network);
    }
}

static void check_sampled_jobs(sortlab_steps_device device, uint64_t first_seed,
                               uint64_t seed_count) {
    static const uint64_t alphabet_sizes[] = {SORTLAB_PERMUTATIONS, 2, 7, 1000,
                                              SORTLAB_MOST_LETTERS};
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        sortlab_network network = create_random_network(seed, (uint32_t)(1 + seed * 37 % 150), 4);
        const sortlab_steps_job job = {&network, alphabet_sizes[seed % 5],
                                       .samples = 2 + seed * 53 % 700, .seed = seed};
        sortlab_steps expected = count_steps(job, SORTLAB_SCALAR, CPU);
        expect_equal_results(&expected, count_steps(job, SORTLAB_EXHAUSTIVE, device), seed);
        sortlab_steps_free(&expected);
        sortlab_network_free(&network);
    }
}

/* Thousands of tiny parallel regions are slow on a loaded machine and add no threading coverage. */
static void use_one_thread(void) {
    omp_set_num_threads(1);
}

Test(engines, exhaustive_matches_scalar, .init = use_one_thread) {
    for (int level = 0; select_isa_level(level); level++)
        check_random_networks(SORTLAB_EXHAUSTIVE, 4, CPU, 300 * (uint64_t)level, 300);
}

Test(engines, chains_and_pair_sums_match_scalar, .init = use_one_thread) {
    for (int level = 0; select_isa_level(level); level++)
        check_random_networks(SORTLAB_CHAINS, 2, CPU, 300 * (uint64_t)level, 300);
}

Test(engines, chains_matches_exhaustive_on_wide_networks) {
    for (int level = 0; select_isa_level(level); level++) {
        omp_set_num_threads(1 + 2 * (level % 2));
        check_wide_networks(CPU, 12 * (uint64_t)level, 12);
    }
}

Test(engines, sampled_results_are_independent_of_engine) {
    for (int level = 0; select_isa_level(level); level++)
        check_sampled_jobs(CPU, 20 * (uint64_t)level, 20);
}

Test(engines, exhaustive_matches_chains_across_max_pattern_period) {
    sortlab_network network = parse_schedule("linear", 2);
    for (uint64_t alphabet_size = 1024; alphabet_size <= 1025; alphabet_size++) {
        sortlab_steps expected =
            count_steps((sortlab_steps_job){&network, alphabet_size}, SORTLAB_CHAINS, CPU);
        expect_equal_results(
            &expected,
            count_steps((sortlab_steps_job){&network, alphabet_size}, SORTLAB_EXHAUSTIVE, CPU),
            alphabet_size);
        sortlab_steps_free(&expected);
    }
    sortlab_network_free(&network);
}

Test(gpu, exhaustive_matches_scalar) {
    require_gpu();
    check_random_networks(SORTLAB_EXHAUSTIVE, 4, GPU, 0, 56);
}

Test(gpu, chains_matches_cpu) {
    require_gpu();
    check_random_networks(SORTLAB_CHAINS, 2, GPU, 0, 200);
    check_wide_networks(GPU, 0, 24);
}

Test(gpu, sampled_results_match_cpu) {
    require_gpu();
    check_sampled_jobs(GPU, 0, 40);
}

Test(gpu, exhaustive_matches_cpu_for_each_kernel_variant) {
    require_gpu();
    /* Bit planes in registers, in shared memory, and in global memory. */
    static const struct {
        const char *text;
        uint32_t wire_count;
        uint64_t alphabet_size, sample_count;
    } cases[] = {{"hybrid", 24, 2, 0},
                 {"hybrid-alternating", 14, 3, 0},
                 {"repeat(take(40,[]),K1,K2)", 12, 2, 0},
                 {"hybrid", 4096, SORTLAB_PERMUTATIONS, 40},
                 {"ring", 2000, SORTLAB_MOST_LETTERS, 40}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sortlab_network network = parse_schedule(cases[i].text, cases[i].wire_count);
        const sortlab_steps_job job = {&network, cases[i].alphabet_size,
                                       .samples = cases[i].sample_count};
        sortlab_steps expected = count_steps(job, SORTLAB_EXHAUSTIVE, CPU);
        expect_equal_results(&expected, count_steps(job, SORTLAB_EXHAUSTIVE, GPU), i);
        sortlab_steps_free(&expected);
        sortlab_network_free(&network);
    }
}
