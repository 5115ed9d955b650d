/* Tseitin encoding of AND and OR gates, and the lifetime of a CaDiCaL solver. */
#include "networks/proof/circuit.h"

#include "networks/proof/bad_alloc.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/memory.h"

#include <stdlib.h>

/* CaDiCaL's memory use before it has learned any clause. */
enum { BYTES_PER_COMPARATOR = 2048 };

static int is_deadline_expired(void *deadline) {
    return sl_get_monotonic_seconds() > *(const double *)deadline;
}

static void init_solver(void *context) {
    sl_circuit *circuit = context;
    circuit->solver = ccadical_init();
    ccadical_set_option(circuit->solver, "quiet", 1);
    /* Bounded variable addition, on by default in CaDiCaL 3.0.0, aborts on variables that were not
     * declared. Versions without the option ignore it. */
    ccadical_set_option(circuit->solver, "factor", 0);
    ccadical_set_terminate(circuit->solver, &circuit->deadline, is_deadline_expired);
}

sortlab_status sl_run_circuit_query(uint32_t wire_count, size_t comparator_count, double deadline,
                                    void (*solve_query)(void *context), void *query,
                                    sortlab_error *error) {
    SL_TRY(sl_check_memory((double)comparator_count * BYTES_PER_COMPARATOR, "the SAT encoding", "",
                           error));
    sl_circuit circuit = {
        .wire_variables = calloc(wire_count, sizeof(int)), .deadline = deadline, .query = query};
    if (!circuit.wire_variables)
        return SL_OUT_OF_MEMORY(error);
    for (uint32_t wire = 0; wire < wire_count; wire++)
        circuit.wire_variables[wire] = ++circuit.variable_count;
    bool succeeded = false;
    /* Solver initialization writes global variables. */
#pragma omp critical(sl_cadical_init)
    succeeded = sl_catch_bad_alloc(init_solver, &circuit);
    succeeded = succeeded && sl_catch_bad_alloc(solve_query, &circuit);
    /* CaDiCaL does not guarantee that ccadical_release is safe after an exception. */
    if (succeeded)
        ccadical_release(circuit.solver);
    free(circuit.wire_variables);
    return succeeded ? SORTLAB_OK : SL_OUT_OF_MEMORY(error);
}

void sl_add_clause(sl_circuit *circuit, int first, int second, int third) {
    ccadical_add(circuit->solver, first);
    ccadical_add(circuit->solver, second);
    if (third)
        ccadical_add(circuit->solver, third);
    ccadical_add(circuit->solver, 0);
}

int sl_add_and_gate(sl_circuit *circuit, int a, int b) {
    const int output = ++circuit->variable_count;
    sl_add_clause(circuit, -output, a, 0);
    sl_add_clause(circuit, -output, b, 0);
    sl_add_clause(circuit, output, -a, -b);
    return output;
}

int sl_add_or_gate(sl_circuit *circuit, int a, int b) {
    const int output = ++circuit->variable_count;
    sl_add_clause(circuit, output, -a, 0);
    sl_add_clause(circuit, output, -b, 0);
    sl_add_clause(circuit, -output, a, b);
    return output;
}

void sl_encode_comparator(sl_circuit *circuit, sortlab_comparator comparator) {
    const int a = circuit->wire_variables[comparator.min],
              b = circuit->wire_variables[comparator.max];
    circuit->wire_variables[comparator.min] = sl_add_and_gate(circuit, a, b);
    circuit->wire_variables[comparator.max] = sl_add_or_gate(circuit, a, b);
}
