sortlab_library(support
  atomic_file.c buffers.c cgroup.c error.c file_metadata.c isa.c memory.c procfs.c units.c
  value_types.c version.c)
