/* Checks that the library version equals that of the headers, and the package version in argv[1]
 * if there is one. */
#include <sortlab/version.h>
#include <string.h>

int main(int argc, char **argv) {
    const char *version = sortlab_get_version();
    return strcmp(version, SORTLAB_VERSION_STRING) != 0 ||
           (argc > 1 && strcmp(version, argv[1]) != 0);
}
