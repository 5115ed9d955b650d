"""Checks that each function in the given headers has a complete Doxygen comment.

    check_documentation.py HEADER...

A comment is complete if it has a summary, one @param for each parameter in declaration order, and
a @return unless the function returns void.
"""
import re
import sys
from pathlib import Path

DECLARATION = re.compile(
    r"^(?:SORTLAB_API|static inline) (?P<type>[^(]*?)(?P<name>\w+)\((?P<parameters>[^)]*)\)", re.M)


def get_preceding_comment(source: str, offset: int) -> str:
    """Returns the text of the Doxygen comment that ends at `offset`, or "" if there is none."""
    prefix = source[:offset].rstrip()
    comment = prefix[prefix.rfind("/*"):]
    return comment.strip("/* \n") if comment.startswith("/**") and comment.endswith("*/") else ""


def find_errors(declaration: re.Match[str]) -> list[str]:
    comment = get_preceding_comment(declaration.string, declaration.start())
    errors = []
    if not comment or comment.startswith("@"):
        errors.append("has no summary")
    names = re.findall(r"(\w+)\s*(?:,|$)", declaration["parameters"])
    expected = [name for name in names if name != "void"]
    actual = re.findall(r"@param (\w+)", comment)
    if actual != expected:
        errors.append(f"has @param for {actual}; expected {expected}")
    returns_value = declaration["type"].strip() != "void"
    if returns_value != ("@return" in comment):
        errors.append("has no @return" if returns_value else "returns void, but has @return")
    return errors


def main() -> int:
    function_count = error_count = 0
    for path in sys.argv[1:]:
        for declaration in DECLARATION.finditer(Path(path).read_text()):
            function_count += 1
            for error in find_errors(declaration):
                error_count += 1
                print(f"{path}: {declaration['name']} {error}")
    print(f"{function_count} functions, {error_count} errors")
    return 0 if function_count > 0 and error_count == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
