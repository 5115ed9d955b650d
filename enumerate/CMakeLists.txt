sortlab_library(enumerate
  api.c bigint.c checkpoint.c collectives.c coordinator.c engine.c inversions.c planner.c
  summary.c word_network_builder.c
  engines/bitsliced_isa.c engines/branches.c engines/chains.c engines/exhaustive.c
  engines/lattice_isa.c engines/pair_sums.c engines/scalar.c engines/subset_sums_isa.c
  engines/wide_lattice.c engines/workspace.c
  search/annealing.c search/beam.c search/candidate_layers.c search/evaluator.c
  search/input_model.c search/local_search.c search/matching.c search/moves.c search/periodic.c
  search/search.c search/searcher.c search/state_set.c search/state_set_isa.c)
target_link_libraries(sl_enumerate PUBLIC sl_networks PkgConfig::GMP
  PRIVATE sl_enumerate_gpu sl_device sl_support PkgConfig::JANSSON atomic)
