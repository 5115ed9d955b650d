/* Finds redundant comparators by incremental SAT solving: a comparator is redundant if no 0-1 input
 * makes it exchange. Each comparator is one query under assumptions. */
#include "networks/proof/circuit.h"
#include "networks/proof/property.h"
#include "networks/validate.h"

#include <stdlib.h>

/* The variables of a comparator's two inputs. */
typedef struct comparator_inputs {
    int min, max;
} comparator_inputs;

static void find_redundant_comparators(sl_circuit *circuit, const comparator_inputs *inputs,
                                       size_t comparator_count, sortlab_verdict *verdicts) {
    for (size_t i = 0; i < comparator_count && sl_get_monotonic_seconds() <= circuit->deadline;
         i++) {
        if (verdicts[i] != SORTLAB_UNDECIDED)
            continue;
        ccadical_assume(circuit->solver, inputs[i].min);
        ccadical_assume(circuit->solver, -inputs[i].max);
        const int solver_status = ccadical_solve(circuit->solver);
        if (solver_status == SL_UNSATISFIABLE) {
            verdicts[i] = SORTLAB_PROVED;
            sl_add_clause(circuit, -inputs[i].min, inputs[i].max, 0);
        }
        /* One model usually makes many other comparators exchange too. */
        for (size_t j = i; solver_status == SL_SATISFIABLE && j < comparator_count; j++)
            if (ccadical_val(circuit->solver, inputs[j].min) > 0 &&
                ccadical_val(circuit->solver, inputs[j].max) < 0)
                verdicts[j] = SORTLAB_REFUTED;
    }
}

typedef struct redundancy_query {
    const sortlab_network *network;
    comparator_inputs *inputs;
    sortlab_verdict *verdicts;
} redundancy_query;

static void solve_redundancy_query(void *context) {
    sl_circuit *circuit = context;
    const redundancy_query *query = circuit->query;
    const sortlab_network *network = query->network;
    size_t comparator_count = 0;
    for (size_t layer = 0; layer < network->depth; layer++)
        for (size_t i = 0; i < network->layers[layer].size; i++) {
            const sortlab_comparator comparator = network->layers[layer].comparators[i];
            query->verdicts[comparator_count] = SORTLAB_UNDECIDED;
            query->inputs[comparator_count++] = (comparator_inputs){
                circuit->wire_variables[comparator.min], circuit->wire_variables[comparator.max]};
            sl_encode_comparator(circuit, comparator);
        }
    find_redundant_comparators(circuit, query->inputs, comparator_count, query->verdicts);
}

sortlab_status sortlab_find_idle(const sortlab_network *network, double seconds,
                                 sortlab_verdict *verdicts, sortlab_error *error) {
    SL_TRY(sl_validate_fixed(network, error));
    redundancy_query query = {network, calloc(network->size + 1, sizeof(comparator_inputs)),
                              verdicts};
    if (!query.inputs)
        return SL_OUT_OF_MEMORY(error);
    const sortlab_status status =
        sl_run_circuit_query(network->wires, network->size, sl_compute_deadline(seconds),
                             solve_redundancy_query, &query, error);
    free(query.inputs);
    return status;
}
