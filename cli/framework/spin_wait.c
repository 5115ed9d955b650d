/* Shortens libgomp's busy wait. Its default of 300000 iterations occupies a core for milliseconds
 * at each barrier, which makes short jobs several times slower on a loaded machine. */
#include <stdlib.h>
#include <string.h>

/* libgomp reads the environment in a constructor, so it is linked statically and this one has a
 * higher priority. glibc passes main's arguments to constructors. */
__attribute__((constructor(101))) static void set_default_spin_count(int argc, char **argv) {
    /* Comparisons keep the default, which a program that links the sorts would have. */
    const char *command = argc > 1 ? argv[1] : "";
    if (strcmp(command, "compare") != 0 && strcmp(command, "reproduce") != 0 &&
        !getenv("OMP_WAIT_POLICY"))
        setenv("GOMP_SPINCOUNT", "1000", 0);
}
