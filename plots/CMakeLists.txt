sortlab_library(plots
  gnuplot.c script.c)
target_link_libraries(sl_plots PRIVATE sl_support)
