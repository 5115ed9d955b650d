"""Markdown parsing and error reporting shared by the documentation checks."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

REPOSITORY_ROOT = Path(__file__).resolve().parents[2]
CODE_PATTERN = re.compile(r"^ *```(\w*)\n(.*?)^ *```|`([^`]+)`", re.M | re.S)


class CodeSpan(NamedTuple):
    """A fenced code block or inline code. `line_number` is that of the first line of `text`."""

    path: Path
    line_number: int
    text: str
    is_block: bool
    language: str = ""

    @property
    def location(self) -> str:
        return f"{self.path}:{self.line_number}"


def find_code_spans(path: Path) -> Iterator[CodeSpan]:
    page = path.read_text(encoding="utf-8")
    for match in CODE_PATTERN.finditer(page):
        line_number = page.count("\n", 0, match.start()) + 1
        language, block, inline = match.groups()
        if inline:
            yield CodeSpan(path, line_number, " ".join(inline.split()), is_block=False)
        else:
            yield CodeSpan(path, line_number + 1, block, is_block=True, language=language)


def report_errors(subject: str, checked_count: int, errors: list[str]) -> int:
    """Prints the errors and a summary, and returns the exit status."""
    for error in errors:
        print(error, file=sys.stderr)
    print(f"{subject}: {checked_count} checked, {len(errors)} failed")
    return 1 if errors else 0
