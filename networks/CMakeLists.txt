find_library(CADICAL_LIBRARY cadical REQUIRED)

sortlab_library(networks
  network.c pairings.c reference.c formats/parse_schedule.c
  catalog/best_known.c catalog/families.c catalog/names.c
  formats/declared_counts.c formats/detect_format.c formats/draw_svg.c formats/draw_text.c
  formats/drawing.c formats/identifiers.c formats/labels.c formats/listing.c formats/read.c
  formats/read_calls.c formats/read_count_header.c formats/read_json.c formats/read_pairs.c
  formats/read_schedule.c formats/read_table.c formats/tokenizer.c formats/write.c
  formats/write_code.c formats/write_listing.c formats/write_verilog.c
  proof/bad_alloc.cpp proof/bit_planes_isa.c proof/circuit.c proof/goal.c proof/partial_order.c
  proof/product.c proof/property.c proof/reachable_sets.c proof/redundant.c proof/sampling.c
  proof/sat.c proof/unroll.c proof/verify.c
  rows/general_isa.c rows/plan.c rows/validate.c rows/values_only_isa.c
  rows/x86/compile.c rows/x86/emitter.c rows/x86/encoder.c rows/x86/register_allocator.c
  rows/x86/tile_program.c)
target_link_libraries(sl_networks
  PRIVATE sl_support PkgConfig::JANSSON ${CADICAL_LIBRARY} stdc++)
# The only C++ source in a public library. sortlab_configure disables LTO for C sources only.
set_source_files_properties(proof/bad_alloc.cpp PROPERTIES COMPILE_OPTIONS -fno-lto)
