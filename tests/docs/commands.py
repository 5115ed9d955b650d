"""Checks the `sortlab` commands in Markdown files: commands.py BUILD_DIRECTORY FILE...

The options of every command, in a code block or inline, must be valid. A command in a code block
is also run in a directory of sample files. It must succeed or still be running at the timeout;
after a "$ " prompt it must print the lines that follow. A command is not run if it has
`--device gpu`, `mpirun`, or a placeholder such as FILE.
"""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pages import REPOSITORY_ROOT, find_code_spans

STARTUP_TIMEOUT_SECONDS = 2  # Invalid input is rejected well within this time.
COMPLETION_TIMEOUT_SECONDS = 60  # For commands with expected output.
PROGRAM_PATTERN = re.compile(r"(?:^|\| )(?:mpirun .*?)?(?:build/)?sortlab(?:-mpi)? (?=[a-z])")
PLACEHOLDER_PATTERN = re.compile(r"\[?[A-Z]+(…|\.\.\.)?\]?|…|\.\.\.")


class Command(NamedTuple):
    location: str
    text: str
    is_in_block: bool
    expected_output: str | None = None


class CommandError(Exception):
    pass


def find_commands(path: Path) -> Iterator[Command]:
    for span in find_code_spans(path):
        text = span.text.replace("\\\n", "")
        if span.is_block and text.startswith("$ "):
            sessions = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M)
            commands = [Command(span.location, line, True, output) for line, output in sessions]
        else:
            lines = text.splitlines()
            commands = [Command(span.location, line.strip(), span.is_block) for line in lines]
        yield from (command for command in commands if PROGRAM_PATTERN.search(command.text))


def write_sample_files(directory: Path) -> None:
    generator = np.random.default_rng(1)
    rows = generator.integers(0, 100, (50, 32), dtype=np.int32)
    np.save(directory / "rows.npy", rows)
    np.savetxt(directory / "rows.csv", rows, fmt="%d", delimiter=",")
    particles = generator.integers(0, 5, (1000, 14), dtype=np.int32)
    particles.tofile(directory / "in.bin")
    np.save(directory / "in.npy", particles.view([("ir", "i4"), ("rest", "i4", 13)])[:, 0])
    bank = particles.view([("material", "i4"), ("site", [("cell", "i4")]), ("rest", "i4", 12)])
    np.save(directory / "bank.npy", bank[:, 0])
    subprocess.run("sortlab show batcher -n 32 -o net.json".split(), cwd=directory, check=True)
    shutil.copytree(REPOSITORY_ROOT / "examples/schedules", directory / "examples/schedules")


def parse_arguments(command: Command) -> list[str]:
    """Returns the program's arguments, up to the first shell operator."""
    words = shlex.split(PROGRAM_PATTERN.split(command.text, maxsplit=1)[1], comments=True)
    operator_indices = [i for i, word in enumerate(words) if re.match(r"[|<>]|&&|2>", word)]
    return words[: min(operator_indices, default=len(words))]


def has_placeholder(arguments: list[str]) -> bool:
    return any(PLACEHOLDER_PATTERN.fullmatch(argument) for argument in arguments)


def read_help(arguments: list[str]) -> str:
    """Options are parsed in order, so a final --help succeeds only if `arguments` are valid."""
    result = subprocess.run(["sortlab", *arguments, "--help"], capture_output=True, text=True)
    if result.returncode:
        raise CommandError(result.stderr)
    return result.stdout


def check_options(arguments: list[str]) -> None:
    if not has_placeholder(arguments):
        read_help(arguments)
        return
    subcommand = next(word for word in arguments if not PLACEHOLDER_PATTERN.fullmatch(word))
    valid_options = set(re.findall(r"--?[a-z][a-z-]*", read_help([subcommand])))
    unknown_options = {word for word in arguments if re.match(r"--?[a-z]", word)} - valid_options
    if unknown_options:
        raise CommandError(f"unknown options: {', '.join(sorted(unknown_options))}")


def run_command(command: Command, directory: Path) -> str:
    """Returns the outcome: "completed", or "started" if the command outlasted the timeout."""
    expected_output = command.expected_output
    timeout = COMPLETION_TIMEOUT_SECONDS if expected_output else STARTUP_TIMEOUT_SECONDS
    with subprocess.Popen(
        ["bash", "-o", "pipefail", "-c", command.text.replace("build/sortlab", "sortlab")],
        cwd=directory,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            stdout, stderr = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            if expected_output:
                raise CommandError(f"timed out after {timeout} s") from None
            return "started"
    # Status 1 is a negative result, such as a counterexample, whose output a page may show.
    if process.returncode not in ((0, 1) if expected_output else (0,)):
        raise CommandError(f"exit status {process.returncode}: {stderr}")
    if expected_output and stdout.split() != expected_output.split():
        raise CommandError(f"output:\n{stdout}expected:\n{expected_output}")
    return "completed"


def check_command(command: Command, directory: Path) -> str:
    arguments = parse_arguments(command)
    check_options(arguments)
    is_runnable = (
        command.is_in_block
        and not re.search(r"--device[ =]gpu|mpirun", command.text)
        and not has_placeholder(arguments)
    )
    return run_command(command, directory) if is_runnable else "options checked"


def main() -> int:
    os.environ["PATH"] = f"{Path(sys.argv[1]).resolve()}:{os.environ['PATH']}"
    outcome_counts: Counter[str] = Counter()
    for path in map(Path, sys.argv[2:]):
        with tempfile.TemporaryDirectory() as directory:
            write_sample_files(Path(directory))
            for command in find_commands(path):
                try:
                    outcome_counts[check_command(command, Path(directory))] += 1
                except CommandError as error:
                    print(f"{command.location}: {command.text}\n  {error}", file=sys.stderr)
                    outcome_counts["failed"] += 1
    summary = ", ".join(f"{count} {outcome}" for outcome, count in outcome_counts.items())
    print("Documented commands:", summary)
    return 1 if outcome_counts["failed"] or not outcome_counts["completed"] else 0


if __name__ == "__main__":
    sys.exit(main())
