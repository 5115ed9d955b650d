/* Tables of file signatures (magic numbers) and file extensions. */
#include "io/file_types.h"

#include "support/arithmetic.h"
#include "support/error.h"

#include <string.h>
#include <strings.h>

#define SIGNATURE(bytes) (bytes), sizeof(bytes) - 1

static const struct container_format {
    const char *name, *signature;
    size_t signature_size, offset;
    bool may_follow_user_block; /* The signature may be at offset 0, 512, 1024, 2048, ... */
} container_formats[] = {
    {"MATLAB", SIGNATURE("MATLAB "), 0, false},
    {"HDF5", SIGNATURE("\x89HDF\r\n\x1a\n"), 0, true},
    {"HDF4", SIGNATURE("\x0e\x03\x13\x01"), 0, false},
    {"NetCDF", SIGNATURE("CDF\x01"), 0, false},
    {"NetCDF", SIGNATURE("CDF\x02"), 0, false},
    {"NetCDF", SIGNATURE("CDF\x05"), 0, false},
    {"FITS", SIGNATURE("SIMPLE  ="), 0, false},
    {"ROOT", SIGNATURE("root\0"), 0, false},
    {"ADIOS", SIGNATURE("ADIOS-BP"), 0, false},
    {"MCPL", SIGNATURE("MCPL"), 0, false},
    {"VTK", SIGNATURE("# vtk Data"), 0, false},
    {"LAS", SIGNATURE("LASF"), 0, false},
    {"Parquet", SIGNATURE("PAR1"), 0, false},
    {"Arrow", SIGNATURE("ARROW1"), 0, false},
    {"Avro", SIGNATURE("Obj\x01"), 0, false},
    {"SQLite", SIGNATURE("SQLite format 3"), 0, false},
    {"ZIP archive (.npz, .xlsx)", SIGNATURE("PK\x03\x04"), 0, false},
    {"ZIP archive (.npz, .xlsx)", SIGNATURE("PK\x05\x06"), 0, false},
    {"OLE (.xls)", SIGNATURE("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), 0, false},
    {"tar archive", SIGNATURE("ustar"), 257, false},
    {"7z archive", SIGNATURE("7z\xbc\xaf\x27\x1c"), 0, false},
    {"gzip", SIGNATURE("\x1f\x8b\x08"), 0, false},
    {"bzip2", SIGNATURE("1AY&SY"), 4, false},
    {"xz", SIGNATURE("\3757zXZ\0"), 0, false},
    {"Zstandard", SIGNATURE("\x28\xb5\x2f\xfd"), 0, false},
    {"LZ4", SIGNATURE("\x04\x22\x4d\x18"), 0, false},
    {"XML", SIGNATURE("<?xml"), 0, false},
    {"PDF", SIGNATURE("%PDF-"), 0, false},
    {"PNG", SIGNATURE("\x89PNG\r\n"), 0, false},
    {"TIFF", SIGNATURE("II*\0\x08\0\0\0"), 0, false},
    {"ELF", SIGNATURE("\177ELF"), 0, false},
};

const char *sl_detect_container(const char *bytes, size_t size) {
    enum { MIN_USER_BLOCK_SIZE = 512 };
    for (const struct container_format *format = container_formats;
         format < container_formats + SL_LENGTH(container_formats); format++)
        for (size_t offset = format->offset; offset + format->signature_size <= size;
             offset = format->may_follow_user_block ? sl_max(2 * offset, MIN_USER_BLOCK_SIZE)
                                                    : size)
            if (!memcmp(bytes + offset, format->signature, format->signature_size))
                return format->name;
    return NULL;
}

/* Maps extensions to the formats that such a file may contain. Both lists are space-separated. */
static const struct {
    const char *extensions, *formats;
} extension_table[] = {
    {".npy", "npy"},
    {".bin .raw", "raw"},
    {".csv .tsv", "matrix"},
    {".txt", "matrix text json layers colon libsortnetwork schedule c cuda verilog"},
    {".json", "json"},
    {".svg", "svg"},
    {".cn", "colon libsortnetwork"},
    {".sn", "libsortnetwork"},
    {".c", "c"},
    {".cu .cuh .h .hpp .cc .cpp", "c cuda"},
    {".v .sv .vh", "verilog"},
    {".npz .h5 .hdf5 .hdf .nc .fits .root .mat .parquet .arrow .feather .pkl .pt .db .sqlite .xls "
     ".xlsx .ods .zip .tar .gz .bz2 .xz .zst .xml .html .tex .pdf .png .jpg .jpeg .gif .tif .tiff",
     ""},
};

static bool contains_word(const char *list, const char *word) {
    while (*list) {
        const size_t length = strcspn(list, " ");
        if (length == strlen(word) && !strncasecmp(list, word, length))
            return true;
        list += length + (list[length] == ' ');
    }
    return false;
}

const char *sl_get_extension(const char *path) {
    const char *dot = strrchr(basename(path), '.');
    return dot ? dot : "";
}

bool sl_has_extension(const char *path, const char *extension) {
    return !strcasecmp(sl_get_extension(path), extension);
}

bool sl_has_same_extension(const char *path, const char *other_path) {
    return sl_has_extension(path, sl_get_extension(other_path));
}

sortlab_status sl_check_extension(const char *path, const char *format, sortlab_error *error) {
    const char *extension = sl_get_extension(path), *expected = NULL;
    bool is_mismatch = false;
    for (size_t i = 0; i < SL_LENGTH(extension_table); i++) {
        const bool supports_format = contains_word(extension_table[i].formats, format);
        is_mismatch |= !supports_format && contains_word(extension_table[i].extensions, extension);
        if (supports_format && (!expected || !strcmp(extension_table[i].formats, format)))
            expected = extension_table[i].extensions;
    }
    if (!is_mismatch)
        return SORTLAB_OK;
    return SL_FAIL(error, SORTLAB_INVALID,
                   "cannot write %s: the extension %s does not match the %s format; use %.*s", path,
                   extension, format, (int)strcspn(expected ? expected : "", " "), expected);
}
