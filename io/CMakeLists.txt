find_library(CSV_LIBRARY csv REQUIRED)
find_path(CSV_INCLUDE_DIRECTORY csv.h REQUIRED)

sortlab_library(io
  cells.c file_types.c input_file.c matrix.c matrix_npy.c npy.c record_file.c text_dialect.c
  text_layout.c text_lines.c text_reader.c text_writer.c)
target_include_directories(sl_io SYSTEM PUBLIC ${CSV_INCLUDE_DIRECTORY})
target_link_libraries(sl_io PUBLIC PkgConfig::JANSSON PRIVATE sl_support ${CSV_LIBRARY})
