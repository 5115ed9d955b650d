"""Checks the files and headings that relative Markdown links point to: links.py FILE..."""

import re
import sys
from pathlib import Path

from pages import CODE_PATTERN, report_errors


def find_relative_links(path: Path) -> list[str]:
    prose = CODE_PATTERN.sub("", path.read_text(encoding="utf-8"))
    return re.findall(r"\]\((?!\w+:)([^)]+)\)", prose)


def find_anchors(path: Path) -> set[str]:
    """Returns the anchors that GitHub generates for the headings."""
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_link_valid(path: Path, link: str) -> bool:
    relative_path, _, anchor = link.partition("#")
    target = path.parent / relative_path if relative_path else path
    return target.exists() and (not anchor or anchor in find_anchors(target))


def main() -> int:
    links = [(path, link) for path in map(Path, sys.argv[1:]) for link in find_relative_links(path)]
    errors = [
        f"{path}: link target {link} does not exist"
        for path, link in links
        if not is_link_valid(path, link)
    ]
    return report_errors("Links", len(links), errors)


if __name__ == "__main__":
    sys.exit(main())
