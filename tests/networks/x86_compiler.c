/* The x86 compiler: which plans it compiles, that its code is what sorts, and unit tests of the
 * encoder and the register allocator. */
#include "networks/rows/plan.h"
#include "networks/rows/x86/encoder.h"
#include "networks/rows/x86/register_allocator.h"
#include "tests/helpers/isa_levels.h"
#include "tests/networks/fixtures.h"
#include "tests/networks/row_checks.h"

static bool has_compiled_code(const sortlab_network *network, sortlab_rows_spec spec) {
    sortlab_rows_plan *plan;
    ASSERT_OK(sortlab_rows_plan_create(&plan, network, spec, &error));
    const bool is_compiled = plan->compiled.run_tile != NULL;
    sortlab_rows_plan_free(plan);
    return is_compiled;
}

static bool should_compile(int isa_level, sortlab_value_type type, uint32_t wire_count) {
    const unsigned value_size = sl_get_value_traits(type).size;
    return wire_count * value_size >= 16 &&
           (isa_level == SL_ISA_AVX512 || (isa_level == SL_ISA_AVX2 && value_size < 8));
}

static void require_avx2(void) {
    if (!select_isa_level(SL_ISA_AVX2))
        cr_skip_test("the CPU has no AVX2");
}

Test(x86_compiler, compilation_depends_on_isa_level_and_row_size) {
    for (uint32_t wire_count = 1; wire_count <= 17; wire_count++) {
        sortlab_network network = parse_network("batcher", wire_count);
        for (int isa_level = 0; select_isa_level(isa_level); isa_level++)
            for (sortlab_value_type type = 0; (int)type < SL_VALUE_TYPE_COUNT; type++)
                cr_expect_eq(has_compiled_code(&network, (sortlab_rows_spec){type}),
                             should_compile(isa_level, type, wire_count), "%s, %s, %u wires",
                             sl_get_isa_name(isa_level), sl_value_type_names[type], wire_count);
        sortlab_network_free(&network);
    }
}

Test(x86_compiler, payloads_step_counts_and_repeating_schemes_are_not_compiled) {
    require_avx2();
    sortlab_network fixed = parse_network("batcher", 16), scheme = parse_network("linear", 16);
    cr_expect(has_compiled_code(&fixed, (sortlab_rows_spec){0}));
    cr_expect_not(has_compiled_code(&fixed, (sortlab_rows_spec){.payload_size = 4}));
    cr_expect_not(has_compiled_code(&fixed, (sortlab_rows_spec){.counts_steps = true}));
    cr_expect_not(has_compiled_code(&scheme, (sortlab_rows_spec){0}));
    sortlab_network_free(&fixed);
    sortlab_network_free(&scheme);
}

Test(x86_compiler, compilation_stops_above_size_and_depth_limits) {
    require_avx2();
    enum { LAYER_SIZE = 32 };
    sortlab_comparator layer[LAYER_SIZE];
    for (uint32_t i = 0; i < LAYER_SIZE; i++)
        layer[i] = (sortlab_comparator){2 * i, 2 * i + 1};
    static const struct {
        size_t depth, layer_size;
    } limits[] = {{SL_MAX_COMPILED_COMPARATORS / LAYER_SIZE, LAYER_SIZE},
                  {SL_MAX_COMPILED_DEPTH, 1}};
    for (size_t i = 0; i < SL_LENGTH(limits); i++) {
        sortlab_network network = {.wires = 2 * LAYER_SIZE};
        while (network.depth < limits[i].depth)
            ASSERT_OK(sortlab_network_add_layer(&network, SORTLAB_PREFIX, layer,
                                                limits[i].layer_size, &error));
        cr_expect(has_compiled_code(&network, (sortlab_rows_spec){0}), "limit %zu", i);
        ASSERT_OK(sortlab_network_add_layer(&network, SORTLAB_PREFIX, layer, 1, &error));
        cr_expect_not(has_compiled_code(&network, (sortlab_rows_spec){0}), "limit %zu", i);
        sortlab_network_free(&network);
    }
}

/* With the plan's depth set to 0, the interpreter leaves rows unsorted. */
static void run_rows_without_interpreter(const sortlab_network *network, sortlab_rows_spec spec,
                                         const sortlab_rows *rows) {
    sortlab_rows_plan *plan;
    ASSERT_OK(sortlab_rows_plan_create(&plan, network, spec, &error));
    plan->network.depth = 0;
    ASSERT_OK(sortlab_rows_run(plan, rows, &error));
    plan->network.depth = network->depth;
    sortlab_rows_plan_free(plan);
}

Test(x86_compiler, compiled_code_sorts_every_full_tile) {
    require_avx2();
    /* 23 wires make the last block overlap, and 100 wires need spills. */
    static const uint32_t wire_counts[] = {4, 16, 23, 100};
    enum { ROW_COUNT = 3 * SL_MAX_VECTOR_BYTES }; /* A multiple of every tile's row count. */
    uint64_t seed = 0;
    for (size_t i = 0; i < 2 * SL_LENGTH(wire_counts); i++) {
        sortlab_network network = parse_network("batcher", wire_counts[i / 2]);
        network.largest_first = i % 2;
        for (int isa_level = SL_ISA_AVX2; select_isa_level(isa_level); isa_level++)
            for (sortlab_value_type type = 0; (int)type < SL_VALUE_TYPE_COUNT; type++)
                if (should_compile(isa_level, type, network.wires))
                    check_rows_against_reference(run_rows_without_interpreter, &network,
                                                 (sortlab_rows_spec){type}, ROW_COUNT, seed++);
        sortlab_network_free(&network);
    }
}

/* The expected bytes are from GNU as, with the {vex3} and {disp32} pseudo-prefixes. */
static uint8_t code[SL_X86_MAX_INSTRUCTION_BYTES];

/* Compares the instruction in `code` with `expected_hex`, and rewinds `encoder`. */
static void expect_encoding(sl_x86_encoder *encoder, const char *expected_hex) {
    char actual_hex[3 * sizeof code + 1] = "";
    for (const uint8_t *byte = code; byte < encoder->cursor; byte++)
        sprintf(actual_hex + 3 * (byte - code), " %02x", *byte);
    cr_expect_str_eq(actual_hex + 1, expected_hex, "got%s; expected %s", actual_hex, expected_hex);
    encoder->cursor = code;
}

Test(x86_encoder, binary_operations_match_assembler) {
    static const struct {
        uint32_t vector_bytes;
        sl_x86_binary_op op;
        uint32_t element_size;
        int destination_reg, first_reg;
        sl_x86_operand second;
        const char *expected_hex;
    } cases[] = {
        {32, SL_X86_MIN, 1, 1, 2, {.reg = 3}, "c4 e2 6d 38 cb"},
        {32, SL_X86_MAX, 2, 9, 15, {.reg = 8}, "c4 41 05 ee c8"},
        {32, SL_X86_MIN, 4, 0, 10, {true, SL_X86_RDI, 0x120}, "c4 e2 2d 39 87 20 01 00 00"},
        {32, SL_X86_UNPACK_HIGH, 4, 4, 5, {.reg = 14}, "c4 c1 55 6a e6"},
        {64, SL_X86_MIN, 4, 1, 2, {.reg = 3}, "62 f2 6d 48 39 cb"},
        {64, SL_X86_MAX, 8, 31, 16, {.reg = 24}, "62 02 fd 40 3d f8"},
        {64, SL_X86_UNPACK_LOW, 8, 17, 9, {true, SL_X86_RDI, 64}, "62 e1 b5 48 6c 8f 40 00 00 00"},
        {64, SL_X86_UNPACK_LOW, 1, 8, 23, {.reg = 18}, "62 31 45 40 60 c2"},
    };
    for (size_t i = 0; i < SL_LENGTH(cases); i++) {
        sl_x86_encoder encoder = {code, cases[i].vector_bytes};
        sl_x86_encode_binary_op(&encoder, cases[i].op, cases[i].element_size,
                                cases[i].destination_reg, cases[i].first_reg, cases[i].second);
        expect_encoding(&encoder, cases[i].expected_hex);
    }
}

Test(x86_encoder, loads_and_stores_match_assembler) {
    static const struct {
        uint32_t vector_bytes;
        int reg;
        const char *load, *store, *first_chunk_load, *last_chunk_load, *first_chunk_store,
            *last_chunk_store;
    } cases[] = {
        {32, 12, "c4 61 7d 6f a7 40 00 00 00", "c4 61 7d 7f a7 40 00 00 00",
         "c4 61 79 10 a6 14 00 00 00", "c4 63 1d 38 a6 14 00 00 00 01",
         "c4 61 79 11 a2 14 00 00 00", "c4 63 7d 39 a2 14 00 00 00 01"},
        {64, 20, "62 e1 7d 48 6f a7 40 00 00 00", "62 e1 7d 48 7f a7 40 00 00 00",
         "62 e1 fd 08 10 a6 14 00 00 00", "62 e3 5d 40 38 a6 14 00 00 00 03",
         "62 e1 fd 08 11 a2 14 00 00 00", "62 e3 7d 48 39 a2 14 00 00 00 03"},
    };
    const sl_x86_operand spill = sl_x86_make_memory_operand(SL_X86_RDI, 0x40),
                         in = sl_x86_make_memory_operand(SL_X86_RSI, 0x14),
                         out = sl_x86_make_memory_operand(SL_X86_RDX, 0x14);
    for (size_t i = 0; i < SL_LENGTH(cases); i++) {
        sl_x86_encoder encoder = {code, cases[i].vector_bytes};
        const uint32_t last_chunk = cases[i].vector_bytes / SL_X86_CHUNK_BYTES - 1;
        sl_x86_encode_load(&encoder, cases[i].reg, spill);
        expect_encoding(&encoder, cases[i].load);
        sl_x86_encode_store(&encoder, spill, cases[i].reg);
        expect_encoding(&encoder, cases[i].store);
        sl_x86_encode_chunk_load(&encoder, cases[i].reg, 0, in);
        expect_encoding(&encoder, cases[i].first_chunk_load);
        sl_x86_encode_chunk_load(&encoder, cases[i].reg, last_chunk, in);
        expect_encoding(&encoder, cases[i].last_chunk_load);
        sl_x86_encode_chunk_store(&encoder, out, cases[i].reg, 0);
        expect_encoding(&encoder, cases[i].first_chunk_store);
        sl_x86_encode_chunk_store(&encoder, out, cases[i].reg, last_chunk);
        expect_encoding(&encoder, cases[i].last_chunk_store);
    }
}

Test(x86_encoder, prefetches_match_assembler) {
    sl_x86_encoder encoder = {code, 32};
    sl_x86_encode_prefetcht0(&encoder, sl_x86_make_memory_operand(SL_X86_RCX, 0x40));
    expect_encoding(&encoder, "0f 18 89 40 00 00 00");
    sl_x86_encode_prefetcht0(&encoder, sl_x86_make_memory_operand(SL_X86_R8, 0x40));
    expect_encoding(&encoder, "41 0f 18 88 40 00 00 00");
}

Test(x86_register_allocator, spills_slot_with_furthest_next_use) {
    static const uint32_t next_uses[] = {5, 9, 7};
    sl_register_allocator allocator;
    cr_assert(sl_register_allocator_init(&allocator, 3, 4));
    uint32_t spilled_slot;
    for (int slot = 0; slot < 3; slot++) {
        cr_assert_eq(sl_allocate_register(&allocator, &spilled_slot), slot);
        cr_expect_eq(spilled_slot, SL_NO_SLOT);
        sl_assign_register(&allocator, slot, slot, next_uses[slot]);
    }
    cr_assert_eq(sl_allocate_register(&allocator, &spilled_slot), 1);
    cr_expect_eq(spilled_slot, 1);
    cr_expect_eq(allocator.slots[1].reg, SL_NO_REGISTER);
    sl_assign_register(&allocator, 1, 3, 8);
    sl_release_register(&allocator, 2);
    cr_expect_eq(sl_allocate_register(&allocator, &spilled_slot), 2);
    cr_expect_eq(spilled_slot, SL_NO_SLOT);
    sl_register_allocator_free(&allocator);
}
