/* Reads and writes checkpoint files. The format, version 1:
 *
 *     {"format": "sortlab checkpoint", "version": 1, "jobs": HASH, "checksum": HASH,
 *      "work": {"JOB_INDEX ENGINE_NAME": {"units": U, "done": D, "sums": [...]}, ...}}
 *
 * "sums" holds the sums of the first D of U work units, as two's complement integers, without
 * trailing zeros. "checksum" covers all other keys, serialized as compact JSON with sorted keys. */
#include "enumerate/checkpoint.h"

#include "support/atomic_file.h"
#include "support/clock.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

static const char FORMAT_NAME[] = "sortlab checkpoint";
enum { FORMAT_VERSION = 1 };
static const double SAVE_INTERVAL_SECONDS = 0.9;

static void update_hash(uint64_t *hash, uint64_t value) {
    *hash = sl_mix_bits(*hash + SL_GOLDEN_RATIO + value);
}

static json_t *format_hash(uint64_t hash) {
    return json_sprintf("%016" PRIx64, hash);
}

static json_t *hash_jobs(const sortlab_steps_job *jobs, size_t job_count) {
    uint64_t hash = 0;
    for (const sortlab_steps_job *job = jobs; job < jobs + job_count; job++) {
        const sortlab_network *network = job->network;
        const uint64_t fields[] = {job->letters,         job->inversions,
                                   job->samples,         job->samples ? job->seed : 0,
                                   network->wires,       network->prefix_depth,
                                   network->until_depth, network->repeat_depth};
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
            update_hash(&hash, fields[i]);
        for (size_t layer = 0; layer < network->depth; layer++) {
            const sortlab_comparator *comparators = network->layers[layer].comparators;
            update_hash(&hash, network->layers[layer].size);
            for (size_t i = 0; i < network->layers[layer].size; i++)
                update_hash(&hash, (uint64_t)comparators[i].min << 32 | comparators[i].max);
        }
    }
    return format_hash(hash);
}

static int hash_bytes(const char *bytes, size_t size, void *hash) {
    for (size_t i = 0; i < size; i++)
        update_hash(hash, (unsigned char)bytes[i]);
    return 0;
}

/* Removes "checksum" from `contents` and returns the checksum of the remaining keys, or NULL if out
 * of memory. */
static json_t *recompute_checksum(json_t *contents) {
    uint64_t hash = 0;
    json_object_del(contents, "checksum");
    if (json_dump_callback(contents, hash_bytes, &hash, JSON_COMPACT | JSON_SORT_KEYS) != 0)
        return NULL;
    return format_hash(hash);
}

sortlab_status sl_checkpoint_write(sl_checkpoint *checkpoint, sortlab_error *error) {
    assert(checkpoint->path && json_is_object(checkpoint->contents));
    if (json_object_set_new(checkpoint->contents, "checksum",
                            recompute_checksum(checkpoint->contents)) != 0)
        return SL_OUT_OF_MEMORY(error);
    sl_atomic_file file;
    SL_TRY(sl_atomic_open(&file, checkpoint->path, error));
    file.is_durable = true;
    if (json_dumpf(checkpoint->contents, file.stream, JSON_COMPACT) != 0 && !ferror(file.stream)) {
        sl_atomic_discard(&file);
        return SL_OUT_OF_MEMORY(error);
    }
    fputc('\n', file.stream);
    checkpoint->last_save_time = sl_get_monotonic_seconds();
    return sl_atomic_commit(&file, error);
}

static sortlab_status report_corrupt_checkpoint(const sl_checkpoint *checkpoint, const char *reason,
                                                sortlab_error *error) {
    /* Jansson reports an allocation failure as a parse error. Do not advise removing a valid
     * file. */
    if (errno == ENOMEM)
        return SL_OUT_OF_MEMORY(error);
    return SL_FAIL(error, SORTLAB_INVALID,
                   "%s is corrupt or is not a checkpoint (%s); remove it or specify another file",
                   checkpoint->path, reason);
}

static sortlab_status report_read_error(const char *path, sortlab_error *error) {
    return SL_FAIL(error, SORTLAB_IO, "cannot read %s: %s", path, strerror(errno));
}

static sortlab_status read_checkpoint_file(sl_checkpoint *checkpoint, FILE *file,
                                           const json_t *jobs_hash, sortlab_error *error) {
    json_error_t parse_error;
    json_t *contents = checkpoint->contents =
        json_loadf(file, JSON_REJECT_DUPLICATES, &parse_error);
    if (ferror(file))
        return report_read_error(checkpoint->path, error);
    const char *format = NULL;
    json_int_t version = 0;
    if (!contents || json_unpack_ex(contents, &parse_error, 0, "{s:s,s:I}", "format", &format,
                                    "version", &version))
        return report_corrupt_checkpoint(checkpoint, parse_error.text, error);
    if (strcmp(format, FORMAT_NAME) != 0)
        return report_corrupt_checkpoint(checkpoint, "its \"format\" is not \"sortlab checkpoint\"",
                                         error);
    if (version != FORMAT_VERSION)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "%s is a checkpoint of version %lld, and this sortlab reads version %d",
                       checkpoint->path, version, FORMAT_VERSION);
    json_t *stored_checksum = json_incref(json_object_get(contents, "checksum")),
           *computed_checksum = recompute_checksum(contents);
    const bool is_checksum_valid = json_equal(stored_checksum, computed_checksum);
    json_decref(stored_checksum);
    json_decref(computed_checksum);
    if (!is_checksum_valid)
        return report_corrupt_checkpoint(checkpoint, "its checksum does not match its contents",
                                         error);
    if (!json_is_object(json_object_get(contents, "work")))
        return report_corrupt_checkpoint(checkpoint, "its \"work\" is not an object", error);
    if (!json_equal(json_object_get(contents, "jobs"), jobs_hash))
        return SL_FAIL(
            error, SORTLAB_INVALID,
            "%s is the checkpoint of another job; rerun that job or specify another file",
            checkpoint->path);
    return SORTLAB_OK;
}

sortlab_status sl_checkpoint_open(sl_checkpoint *checkpoint, const char *path,
                                  const sortlab_steps_job *jobs, size_t job_count,
                                  sortlab_error *error) {
    *checkpoint = (sl_checkpoint){.path = path};
    if (!path)
        return SORTLAB_OK;
    FILE *file = fopen(path, "re");
    if (!file && errno != ENOENT)
        return report_read_error(path, error);
    errno = 0;
    json_t *hash = hash_jobs(jobs, job_count);
    if (!file) {
        checkpoint->contents = json_pack("{s:s,s:i,s:o,s:{}}", "format", FORMAT_NAME, "version",
                                         FORMAT_VERSION, "jobs", hash, "work");
        return checkpoint->contents ? SORTLAB_OK : SL_OUT_OF_MEMORY(error);
    }
    const sortlab_status status =
        hash ? read_checkpoint_file(checkpoint, file, hash, error) : SL_OUT_OF_MEMORY(error);
    json_decref(hash);
    fclose(file);
    return status;
}

void sl_checkpoint_close(sl_checkpoint *checkpoint) {
    json_decref(checkpoint->contents);
}

typedef struct entry_key {
    char text[64];
} entry_key;

static entry_key format_entry_key(size_t job_index, const char *engine_name) {
    entry_key result;
    snprintf(result.text, sizeof result.text, "%zu %s", job_index, engine_name);
    return result;
}

static json_t *find_entry(const sl_checkpoint *checkpoint, size_t job_index,
                          const char *engine_name) {
    return json_object_get(json_object_get(checkpoint->contents, "work"),
                           format_entry_key(job_index, engine_name).text);
}

bool sl_checkpoint_has_entry(const sl_checkpoint *checkpoint, size_t job_index,
                             const char *engine_name) {
    return find_entry(checkpoint, job_index, engine_name) != NULL;
}

sortlab_status sl_checkpoint_restore(const sl_checkpoint *checkpoint, sl_partial_sums *partial_sums,
                                     sortlab_error *error) {
    assert(partial_sums->completed_unit_count == 0);
    json_t *entry = find_entry(checkpoint, partial_sums->job_index, partial_sums->engine_name),
           *sums = NULL;
    json_int_t unit_count = 0, completed_unit_count = 0;
    if (!entry)
        return SORTLAB_OK;
    errno = 0;
    if (json_unpack(entry, "{s:I,s:I,s:o}", "units", &unit_count, "done", &completed_unit_count,
                    "sums", &sums) != 0 ||
        (uint64_t)unit_count != partial_sums->unit_count ||
        (uint64_t)completed_unit_count > partial_sums->unit_count ||
        json_array_size(sums) > partial_sums->sum_count) {
        char reason[160];
        snprintf(reason, sizeof reason,
                 "expected \"units\" = %" PRIu64
                 ", \"done\" <= \"units\" and at most %zu \"sums\" for job %zu",
                 partial_sums->unit_count, partial_sums->sum_count, partial_sums->job_index);
        return report_corrupt_checkpoint(checkpoint, reason, error);
    }
    partial_sums->completed_unit_count = (uint64_t)completed_unit_count;
    for (size_t i = 0; i < json_array_size(sums); i++)
        partial_sums->sums[i] = (uint64_t)json_integer_value(json_array_get(sums, i));
    return SORTLAB_OK;
}

sortlab_status sl_checkpoint_save(sl_checkpoint *checkpoint, const sl_partial_sums *partial_sums,
                                  sortlab_error *error) {
    assert(partial_sums->completed_unit_count <= partial_sums->unit_count);
    if (!checkpoint->path)
        return SORTLAB_OK;
    if (partial_sums->completed_unit_count < partial_sums->unit_count &&
        sl_get_monotonic_seconds() - checkpoint->last_save_time < SAVE_INTERVAL_SECONDS)
        return SORTLAB_OK;
    size_t count = partial_sums->sum_count;
    while (count && !partial_sums->sums[count - 1])
        count--;
    json_t *sums = json_array();
    int has_failed = 0;
    for (size_t i = 0; i < count; i++)
        has_failed |= json_array_append_new(sums, json_integer((json_int_t)partial_sums->sums[i]));
    has_failed |= json_object_set_new(
        json_object_get(checkpoint->contents, "work"),
        format_entry_key(partial_sums->job_index, partial_sums->engine_name).text,
        json_pack("{s:I,s:I,s:o}", "units", (json_int_t)partial_sums->unit_count, "done",
                  (json_int_t)partial_sums->completed_unit_count, "sums", sums));
    return has_failed ? SL_OUT_OF_MEMORY(error) : sl_checkpoint_write(checkpoint, error);
}
