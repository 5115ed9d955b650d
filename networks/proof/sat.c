/* Encodes the network and the violation of any cut as one formula for CaDiCaL. */
#include "networks/proof/sat.h"

#include "networks/proof/circuit.h"

/* Returns a variable that is true if a 1 is below `cut` and a 0 is above it, between the adjacent
 * cuts. */
static int encode_cut_violation(sl_circuit *circuit, const sl_property *property, uint32_t cut) {
    int has_one_below = circuit->wire_variables[cut - 1],
        all_ones_above = circuit->wire_variables[cut];
    for (uint32_t wire = sl_get_previous_cut(property, cut); wire + 1 < cut; wire++)
        has_one_below = sl_add_or_gate(circuit, has_one_below, circuit->wire_variables[wire]);
    for (uint32_t wire = cut + 1; wire < sl_get_next_cut(property, cut); wire++)
        all_ones_above = sl_add_and_gate(circuit, all_ones_above, circuit->wire_variables[wire]);
    return sl_add_and_gate(circuit, has_one_below, -all_ones_above);
}

typedef struct violation_query {
    const sl_property *property;
    uint32_t last_cut;
    sl_prover_result *result;
} violation_query;

static void solve_violation_query(void *context) {
    sl_circuit *circuit = context;
    const violation_query *query = circuit->query;
    const sl_property *property = query->property;
    for (size_t i = 0; i < property->comparator_count; i++)
        sl_encode_comparator(circuit, property->comparators[i]);
    int any_violation = encode_cut_violation(circuit, property, property->first_cut);
    for (uint32_t cut = property->first_cut + property->cut_step; cut <= query->last_cut;
         cut += property->cut_step)
        any_violation =
            sl_add_or_gate(circuit, any_violation, encode_cut_violation(circuit, property, cut));
    sl_add_clause(circuit, any_violation, any_violation, 0);
    const int solver_status = ccadical_solve(circuit->solver);
    if (solver_status == SL_UNSATISFIABLE)
        query->result->verdict = SORTLAB_PROVED;
    if (solver_status == SL_SATISFIABLE) {
        query->result->verdict = SORTLAB_REFUTED;
        for (uint32_t wire = 0; wire < property->wire_count; wire++)
            query->result->counterexample[wire] = ccadical_val(circuit->solver, (int)wire + 1) > 0;
    }
}

sortlab_status sl_prove_by_sat(const sl_property *property, double deadline, bool ignore_symmetry,
                               sl_prover_result *result, sortlab_error *error) {
    /* A symmetric property that fails at a cut in the upper half also fails in the lower half. */
    violation_query query = {property,
                             property->is_symmetric && !ignore_symmetry ? property->wire_count / 2
                                                                        : property->last_cut,
                             result};
    return sl_run_circuit_query(property->wire_count, property->comparator_count, deadline,
                                solve_violation_query, &query, error);
}
