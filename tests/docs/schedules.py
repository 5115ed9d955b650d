"""Recomputes the step counts of examples/schedules/: schedules.py BUILD_DIRECTORY

Each file's header states its exact mean, and its link in docs/search.md the rounded mean and the
maximum.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from pages import REPOSITORY_ROOT, report_errors


def check_schedule(program: Path, path: Path, search_page: str) -> Iterator[str]:
    """Yields a message for each documented figure that differs from the computed one."""
    output = subprocess.check_output([program, "steps", path, "--device=cpu", "--format=json"])
    (result,) = json.loads(output)
    if result["unsorted"] != "0":
        yield f"{path}: {result['unsorted']} inputs remain unsorted; expected 0"
        return
    mean_steps = result["mean_steps"]
    expected_header = f"# Mean steps over all binary inputs: {mean_steps}"
    if expected_header not in path.read_text(encoding="utf-8").splitlines():
        yield f"{path}: expected the line {expected_header!r}"
    expected_label = f"{float(Fraction(mean_steps)):.4f} / {result['max_steps']}"
    labels = re.findall(rf"\[([^]]*)\]\([^)]*/{re.escape(path.name)}\)", search_page)
    if labels != [expected_label]:
        yield f"docs/search.md: the links to {path.name} read {labels}; expected {expected_label!r}"


def main() -> int:
    program = Path(sys.argv[1]) / "sortlab"
    search_page = (REPOSITORY_ROOT / "docs/search.md").read_text(encoding="utf-8")
    paths = sorted((REPOSITORY_ROOT / "examples/schedules").iterdir())
    errors = [error for path in paths for error in check_schedule(program, path, search_page)]
    return report_errors("Schedules", len(paths), errors)


if __name__ == "__main__":
    sys.exit(main())
