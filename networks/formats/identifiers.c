/* Checks a function or module name against the reserved names of C, CUDA and Verilog. */
#include "networks/formats/identifiers.h"

#include "support/arithmetic.h"
#include "support/error.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* Each list holds space-separated fnmatch patterns. */

/* Keywords up to C23, reserved names, the generated macros, and the two included headers' names. */
static const char C_RESERVED_NAMES[] =
    "alignas alignof asm auto bool break case char const constexpr continue default do double else "
    "enum extern false float for goto if inline int long nullptr register restrict return short "
    "signed sizeof static static_assert struct switch thread_local true typedef typeof "
    "typeof_unqual "
    "union unsigned void volatile while main linux unix __* _[A-Z]* EXCHANGE FOLD TO_KEY FROM_KEY "
    "NULL "
    "int*_t uint*_t size_t locale_t INT*_M[AI][XN] UINT*_MAX INT*_C UINT*_C INT*_WIDTH UINT*_WIDTH "
    "SIZE_MAX PTRDIFF_* WCHAR_* WINT_* SIG_ATOMIC_* memchr memcmp memcpy memccpy memmove memset "
    "mempcpy memmem strcat strchr strcmp strcoll strcpy strcspn strdup strerror strlen strncat "
    "strncmp strncpy strndup strnlen strpbrk strrchr strsep strsignal strspn strstr strtok strxfrm "
    "stpcpy stpncpy strcasecmp strncasecmp bcmp bcopy bzero ffs ffsl ffsll index rindex";

/* Additional names reserved by C++ and by the headers that nvcc always includes. */
static const char CUDA_RESERVED_NAMES[] =
    "and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield "
    "compl "
    "concept const_cast consteval constinit decltype delete dynamic_cast explicit export friend "
    "mutable namespace new noexcept not not_eq operator or or_eq private protected public "
    "reinterpret_cast requires static_cast template this throw try typeid typename using virtual "
    "wchar_t xor xor_eq std assert threadIdx blockIdx blockDim gridDim warpSize dim3 uint ulong "
    "ushort char[1-4] uchar[1-4] short[1-4] ushort[1-4] int[1-4] uint[1-4] long[1-4] ulong[1-4] "
    "longlong[1-4] ulonglong[1-4] float[1-4] double[1-4] cuda[A-Z]*";

/* The keywords of IEEE 1800-2017, since tools parse Verilog files as SystemVerilog, and the types
 * of Icarus Verilog. */
static const char VERILOG_RESERVED_NAMES[] =
    "accept_on alias always always_comb always_ff always_latch and assert assign assume automatic "
    "before begin bind bins binsof bit bool break buf bufif[01] byte case case[xz] cell chandle "
    "checker class clocking cmos config const constraint context continue cover covergroup "
    "coverpoint cross deassign default defparam design disable dist do edge else end endcase "
    "endchecker endclass endclocking endconfig endfunction endgenerate endgroup endinterface "
    "endmodule endpackage endprimitive endprogram endproperty endsequence endspecify endtable "
    "endtask enum event eventually expect export extends extern final first_match for force "
    "foreach "
    "forever fork forkjoin function generate genvar global highz[01] if iff ifnone ignore_bins "
    "illegal_bins implements implies import incdir include initial inout input inside instance int "
    "integer interconnect interface intersect join join_any join_none large let liblist library "
    "local localparam logic longint macromodule matches medium modport module nand negedge nettype "
    "new nexttime nmos nor noshowcancelled not notif[01] null or output package packed parameter "
    "pmos posedge primitive priority program property protected pull[01] pulldown pullup "
    "pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence rcmos real "
    "realtime ref reg reject_on release repeat restrict return rnmos rpmos rtran rtranif[01] "
    "s_always s_eventually s_nexttime s_until s_until_with scalared sequence shortint shortreal "
    "showcancelled signed small soft solve specify specparam static string strong strong[01] "
    "struct "
    "super supply[01] sync_accept_on sync_reject_on table tagged task this throughout time "
    "timeprecision timeunit tran tranif[01] tri tri[01] triand trior trireg type typedef union "
    "unique unique0 unsigned until until_with untyped use uwire var vectored virtual void wait "
    "wait_order wand weak weak[01] while wildcard wire with within wone wor wreal xnor xor";

static const struct {
    const char *format, *patterns;
} reserved_names[] = {{"c", C_RESERVED_NAMES},
                      {"cuda", C_RESERVED_NAMES},
                      {"cuda", CUDA_RESERVED_NAMES},
                      {"verilog", VERILOG_RESERVED_NAMES}};

static bool matches_any_pattern(const char *identifier, const char *patterns) {
    while (*patterns) {
        char pattern[32];
        const size_t length = strcspn(patterns, " ");
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
        if (fnmatch(pattern, identifier, 0) == 0)
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

sortlab_status sl_validate_identifier(const char *identifier, const char *format,
                                      sortlab_error *error) {
    const char *end = identifier;
    while (isascii(*end) && (isalnum((unsigned char)*end) || *end == '_'))
        end++;
    if (end == identifier || *end || isdigit((unsigned char)*identifier))
        return SL_FAIL(error, SORTLAB_INVALID,
                       "'%s' is not a valid identifier; expected [A-Za-z_][A-Za-z0-9_]*",
                       identifier);
    for (size_t i = 0; i < SL_LENGTH(reserved_names); i++)
        if (!strcmp(format, reserved_names[i].format) &&
            matches_any_pattern(identifier, reserved_names[i].patterns))
            return SL_FAIL(error, SORTLAB_INVALID,
                           "the name '%s' is a keyword or reserved in the %s format", identifier,
                           format);
    return SORTLAB_OK;
}
