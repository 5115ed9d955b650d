/* Tests the reader on other tools' files. $SORTLAB_CORPUS/index.tsv lists each file's path, wire
 * count, size, depth and verdict. */
#include "sortlab/read.h"
#include "sortlab/verify.h"
#include "tests/networks/fixtures.h"

#include <stdlib.h>
#include <unistd.h>

static void check_corpus_file(const char *path, const char *expected_metrics,
                              const char *expected_verdict) {
    FILE *stream = fopen(path, "rb");
    cr_assert(stream, "%s", path);
    sortlab_network network;
    const sortlab_status status = sortlab_network_read(&network, stream, path, NULL, &error);
    fclose(stream);
    cr_assert_eq(status != SORTLAB_OK, !strcmp(expected_verdict, "malformed"), "%s: %s", path,
                 error.message);
    if (status != SORTLAB_OK)
        return;
    char actual_metrics[64];
    snprintf(actual_metrics, sizeof actual_metrics, "%u\t%zu\t%zu\t", network.wires, network.size,
             sortlab_network_least_depth(&network));
    cr_expect_str_eq(actual_metrics, expected_metrics, "%s: %s", path, actual_metrics);
    const sortlab_verify_options options = {
        strcmp(expected_verdict, "median") ? SORTLAB_SORTS : SORTLAB_SELECTS_MEDIAN};
    sortlab_proof proof;
    uint8_t *counterexample = malloc(network.wires);
    ASSERT_OK(sortlab_verify(&network, options, &proof, counterexample, &error));
    cr_expect_eq(proof.verdict,
                 strcmp(expected_verdict, "does-not-sort") ? SORTLAB_PROVED : SORTLAB_REFUTED, "%s",
                 path);
    free(counterexample);
    sortlab_network_free(&network);
}

Test(corpus, files_match_indexed_metrics_and_verdict) {
    const char *corpus_directory = getenv("SORTLAB_CORPUS");
    if (!corpus_directory)
        cr_skip_test("SORTLAB_CORPUS is not set");
    FILE *index_file =
        corpus_directory && chdir(corpus_directory) == 0 ? fopen("index.tsv", "r") : NULL;
    cr_assert(index_file && fscanf(index_file, "%*[^\n]") == 0);
    char path[256], expected_metrics[64], expected_verdict[32];
    size_t file_count = 0;
    for (; fscanf(index_file, " %255[^\t]\t%63[-0-9\t]%31s", path, expected_metrics,
                  expected_verdict) == 3;
         file_count++)
        check_corpus_file(path, expected_metrics, expected_verdict);
    cr_expect(feof(index_file) && file_count > 0);
    fclose(index_file);
}
