"""Compiles the ```c blocks of Markdown files with warnings as errors: snippets.py FILE...

A block with a function definition is a translation unit. A block of SL_SORTER rows is compiled as
a sorters.def file. Any other block is a fragment: it becomes the body of a function, after its own
#include lines and snippet_prelude.h.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from pages import REPOSITORY_ROOT, CodeSpan, find_code_spans, report_errors

COMPILER_OPTIONS = "-std=gnu17 -Wall -Werror -I. -Iinclude -xc -c -o /dev/null -".split()
INCLUDE_PATTERN = re.compile(r"^#include .*", re.M)
FUNCTION_DEFINITION_PATTERN = re.compile(r"^\w+[\w *]* \**\w+\([^;{]*\) \{", re.M)

FRAGMENT_TEMPLATE = """\
{includes}
#include "tests/docs/snippet_prelude.h"
void run_fragment(void) {{
{code}
}}
"""
SORTER_ROWS_TEMPLATE = """\
#include "compare/harness/sorter.h"
#define SL_SORTER SL_DECLARE_SORTER
{code}
#undef SL_SORTER
#define SL_SORTER SL_LIST_SORTER
const sl_sorter sorters[] = {{
{code}
}};
"""


def build_translation_unit(snippet: CodeSpan) -> str:
    # The #line directive makes diagnostics point into the Markdown file.
    code = f"#line {snippet.line_number} {json.dumps(str(snippet.path))}\n{snippet.text}"
    if FUNCTION_DEFINITION_PATTERN.search(snippet.text):
        return code
    if snippet.text.startswith("SL_SORTER("):
        return SORTER_ROWS_TEMPLATE.format(code=code)
    includes = "\n".join(INCLUDE_PATTERN.findall(code))
    return FRAGMENT_TEMPLATE.format(includes=includes, code=INCLUDE_PATTERN.sub("", code))


def compile_snippet(snippet: CodeSpan) -> str | None:
    """Returns the compiler's diagnostics if compilation fails."""
    result = subprocess.run(
        [*shlex.split(os.environ.get("CC", "cc")), *COMPILER_OPTIONS],
        input=build_translation_unit(snippet),
        cwd=REPOSITORY_ROOT,
        capture_output=True,
        text=True,
    )
    return f"{snippet.location}: compilation failed\n{result.stderr}" if result.returncode else None


def find_undetected_defects() -> list[str]:
    """Self-test: each kind of snippet must compile, and must fail once a defect is introduced."""
    cases = [
        ("sortlab_sort(&spec, in, out, &error);", "&spec", "&error"),
        ("spec.count = count;", ".count", ".size"),
        ('#include <stdio.h>\nint main(void) { printf("%d", 1); }', "%d", "%s"),
        ('SL_SORTER(my_sorter, "mine", SL_CPU, SL_STABLE, "text")', '"mine"', "1"),
    ]
    errors = []
    for text, correct_token, incorrect_token in cases:
        valid_snippet = CodeSpan(Path("self-test"), 1, text, is_block=True)
        if error := compile_snippet(valid_snippet):
            errors.append(error)
        invalid_text = text.replace(correct_token, incorrect_token)
        if not compile_snippet(valid_snippet._replace(text=invalid_text)):
            errors.append(f"self-test: {invalid_text!r} compiled; expected an error")
    return errors


def main() -> int:
    spans = [span for path in sys.argv[1:] for span in find_code_spans(Path(path).resolve())]
    snippets = [span for span in spans if span.language == "c"]
    errors = [error for snippet in snippets if (error := compile_snippet(snippet))]
    return report_errors("C snippets", len(snippets), errors + find_undetected_defects())


if __name__ == "__main__":
    sys.exit(main())
