/* Links sortlab::counting, and sorts three records. */
#include <sortlab/counting.h>

int main(void) {
    const int32_t in[] = {2, 0, 1};
    int32_t out[3] = {0};
    const sortlab_sort_spec spec = {.count = 3, .record_size = 4, .key_type = SORTLAB_KEY_I32};
    return sortlab_sort(&spec, in, out, NULL) != SORTLAB_OK || out[1] != 1 || out[2] != 2;
}
