/* The Tseitin encoding of a network on 0-1 values, as clauses for CaDiCaL. Each intermediate value
 * is a variable: a minimum is an AND gate, and a maximum an OR gate. */
#pragma once

#include "sortlab/network.h"

#include <ccadical.h>

/* Return values of ccadical_solve. */
enum { SL_SATISFIABLE = 10, SL_UNSATISFIABLE = 20 };

typedef struct sl_circuit {
    CCaDiCaL *solver;
    int *wire_variables; /* The current variable of each wire. Input w is variable w + 1. */
    int variable_count;
    double deadline; /* The solver is terminated at this monotonic time. */
    void *query;
} sl_circuit;

/* Creates a circuit and passes it to `solve_query`, which adds about `comparator_count` comparators
 * and solves. If the solver runs out of memory, an exception unwinds `solve_query`, so it must own
 * no resources. */
sortlab_status sl_run_circuit_query(uint32_t wire_count, size_t comparator_count, double deadline,
                                    void (*solve_query)(void *context), void *query,
                                    sortlab_error *error);

/* Adds a clause of three literals, or of two if `third` is 0. */
void sl_add_clause(sl_circuit *circuit, int first, int second, int third);

/* Each returns a new variable for the output of the gate on literals `a` and `b`. */
int sl_add_and_gate(sl_circuit *circuit, int a, int b);
int sl_add_or_gate(sl_circuit *circuit, int a, int b);

void sl_encode_comparator(sl_circuit *circuit, sortlab_comparator comparator);
