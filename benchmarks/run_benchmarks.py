"""Times every command and library call, and prints a Markdown table.

Usage: run_benchmarks.py BUILD_DIRECTORY [NAME_SUBSTRING...]

Each benchmark runs on a small input, a large input, and one of about ten times that work. It is
compared with a baseline: a lower bound such as a copy, or another implementation. No code was tuned
for these sizes and types. Every output is checked.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

RANDOM_GENERATOR = np.random.default_rng(1)
STDOUT_PATH = Path("stdout")  # Holds the standard output of the last timed command.


class Measurement(NamedTuple):
    seconds: float
    peak_bytes: int = 0
    call_seconds: float = 0  # The time of the library call alone, if the command prints it.


class Result(NamedTuple):
    name: str
    baseline_name: str
    measurement: Measurement
    baseline: Measurement


def check_result(condition: Any, description: str) -> None:
    if not condition:
        sys.exit(f"check failed: {description}")


def measure_command(command: str) -> Measurement:
    """Return the minimum time of a few runs, after a warm-up run that measures peak memory."""

    def run_once(*arguments: str) -> tuple[float, float]:
        for stale_output in Path().glob("out.*"):
            stale_output.unlink()
        with STDOUT_PATH.open("wb") as stdout:
            start = time.perf_counter()
            process = subprocess.run(arguments, stdout=stdout, stderr=subprocess.PIPE, text=True)
            seconds = time.perf_counter() - start
        check_result(process.returncode == 0, f"{command}: {process.stderr}")
        match = re.search(rb'"seconds": *([-+.\de]+)', STDOUT_PATH.read_bytes())
        return seconds, float(match[1]) if match else 0

    arguments = shlex.split(command)
    warmup_seconds, _ = run_once("/usr/bin/time", "-f", "%M", "-o", "peak_kib", *arguments)
    run_count = 15 if warmup_seconds < 0.02 else 3 if warmup_seconds < 1 else 1
    process_seconds, call_seconds = zip(*(run_once(*arguments) for _ in range(run_count)))
    peak_bytes = 1024 * int(Path("peak_kib").read_text())
    return Measurement(min(process_seconds), peak_bytes, min(call_seconds))


def measure_sortlab(arguments: str) -> tuple[Measurement, Any]:
    """Time `sortlab ARGUMENTS --format json`, and also return its parsed output."""
    measurement = measure_command(f"sortlab {arguments} --format json")
    return measurement, json.loads(STDOUT_PATH.read_text())


def get_call_time(measurement: Measurement) -> Measurement:
    return Measurement(measurement.call_seconds)


def compare_with_cat(name: str, measurement: Measurement) -> Result:
    """Use `cat` of the last command's standard output as the baseline."""
    STDOUT_PATH.rename("saved_stdout")
    return Result(name, "cat of the output", measurement, measure_command("cat saved_stdout"))


def benchmark_sort(key_count: int, record_count: int) -> Iterator[Result]:
    records = np.zeros(record_count, [("id", "<u4"), ("cell", "<i8"), ("state", "<f4", 8)])
    records["id"] = np.arange(record_count)
    records["cell"] = RANDOM_GENERATOR.integers(0, key_count, record_count)
    np.save("in.npy", records)
    baseline = measure_command("cp in.npy out.npy")
    measurement = measure_command("sortlab sort in.npy out.npy --key cell")
    expected = records[np.argsort(records["cell"], kind="stable")]
    check_result(np.array_equal(np.load("out.npy").view(np.uint8), expected.view(np.uint8)), "sort")
    yield Result(f"sort, {key_count} keys", "cp", measurement, baseline)


def benchmark_npy_rows(row_count: int) -> Iterator[Result]:
    rows = RANDOM_GENERATOR.standard_normal((row_count, 23), np.float32)
    np.save("in.npy", rows)
    baseline = measure_command("cp in.npy out.npy")
    measurement = measure_command("sortlab run pairwise in.npy out.npy")
    check_result(np.array_equal(np.load("out.npy"), np.sort(rows)), "run on .npy")
    yield Result("run, .npy", "cp", measurement, baseline)


def benchmark_text_rows(row_count: int) -> Iterator[Result]:
    rows = RANDOM_GENERATOR.standard_normal((row_count, 11)).round(5)
    np.savetxt("in.txt", rows, "%.5f")
    baseline = measure_command("wc -w in.txt")
    measurement = measure_command("sortlab run pairwise in.txt out.txt")
    check_result(np.array_equal(np.loadtxt("out.txt"), np.sort(rows)), "run on text")
    yield Result("run, text", "wc -w", measurement, baseline)


def benchmark_steps(label: str, arguments: str, size: int) -> Iterator[Result]:
    """`arguments` ends with the option whose value is `size`."""
    command = f"steps {arguments} {size}"
    baseline, [expected] = measure_sortlab(f"{command} --engine scalar")
    measurement, [actual] = measure_sortlab(command)
    check_result(actual["histogram"] == expected["histogram"], command)
    yield Result(f"steps, {label}", "scalar engine", measurement, baseline)
    call_times = get_call_time(measurement), get_call_time(baseline)
    yield Result(f"sortlab_steps_count, {label}", "scalar engine", *call_times)


def benchmark_steps_large_alphabet(wire_count: int) -> Iterator[Result]:
    baseline, _ = measure_sortlab(f"steps hybrid:5 -w 2 -n {wire_count}")
    measurement, [output] = measure_sortlab(f"steps hybrid:5 -w 7 -n {wire_count}")
    check_result(sum(map(int, output["histogram"])) == 7**wire_count, "steps -w 7")
    yield Result("steps, 7 letters", "2 letters", measurement, baseline)


def benchmark_verify(wire_count: int) -> Iterator[Result]:
    command = f"verify bose-nelson -n {wire_count}"
    baseline, [sat_proof] = measure_sortlab(f"{command} --method sat")
    measurement, [proof] = measure_sortlab(command)
    check_result(proof["sorts"] and sat_proof["sorts"], command)
    yield Result("verify", "CaDiCaL", measurement, baseline)
    yield Result("sortlab_verify", "CaDiCaL", get_call_time(measurement), get_call_time(baseline))


def benchmark_find_redundant(wire_count: int) -> Iterator[Result]:
    baseline, _ = measure_sortlab(f"verify bose-nelson -n {wire_count} --method sat")
    # bose-nelson has no redundant comparator, and all those of an appended layer are redundant.
    _, [original] = measure_sortlab(f"verify bose-nelson -n {wire_count}")
    measurement, [extended] = measure_sortlab(f"verify bose-nelson,K1 -n {wire_count} --redundant")
    expected_count = extended["size"] - original["size"]
    check_result(len(extended["never_exchange"]) == expected_count, "verify --redundant")
    yield Result("verify --redundant", "one proof by CaDiCaL", measurement, baseline)


def benchmark_unroll(wire_count: int) -> Iterator[Result]:
    measurement = measure_command(f"sortlab show hybrid:5 -n {wire_count} --format json")
    STDOUT_PATH.rename("unrolled.json")
    baseline, [proof] = measure_sortlab("verify unrolled.json")
    check_result(proof["sorts"], "unrolling")
    yield Result("show, unrolling", "verify of the result", measurement, baseline)


def benchmark_show_svg(wire_count: int) -> Iterator[Result]:
    measurement = measure_command(f"sortlab show pairwise -n {wire_count} --format svg")
    check_result(ElementTree.parse(STDOUT_PATH).getroot().tag.endswith("svg"), "show as SVG")
    yield compare_with_cat("show, SVG", measurement)


def benchmark_trace(wire_count: int) -> Iterator[Result]:
    values = RANDOM_GENERATOR.integers(0, 1000, wire_count).tolist()
    measurement, output = measure_sortlab(f"trace ring {' '.join(map(str, values))}")
    check_result(output["states"][-1] == sorted(values), "trace")
    yield compare_with_cat("trace", measurement)


def benchmark_inversions(wire_count: int) -> Iterator[Result]:
    measurement, [output] = measure_sortlab(f"inversions -w 7 -n {wire_count}")
    total = sum(k * int(input_count) for k, input_count in enumerate(output["histogram"]))
    expected_mean = Fraction(wire_count * (wire_count - 1) * 6, 4 * 7)
    check_result(Fraction(total, 7**wire_count) == expected_mean, "inversions")
    yield compare_with_cat("inversions", measurement)


def benchmark_search(work_limit: int) -> Iterator[Result]:
    measurement, best = measure_sortlab(f"search -n 14 -w 3 --layers any --work {work_limit}")
    baseline, [counts] = measure_sortlab(f"steps -n 14 -w 3 {shlex.quote(best['network'])}")
    check_result(counts["mean_steps"] == best["mean_steps"] and counts["unsorted"] == "0", "search")
    yield Result("search", "steps of the result", measurement, baseline)


def benchmark_info_and_tables(_size: int) -> Iterator[Result]:
    measurement, machine = measure_sortlab("info")
    check_result(machine["threads"] > 0, "info")
    yield Result("info", "true", measurement, measure_command("true"))
    baseline, [expected] = measure_sortlab("steps ring -n 16 -w 3 --engine scalar")
    measurement, cells = measure_sortlab("tables")
    matches = [cell for cell in cells if (cell["network"], cell["n"], cell["w"]) == ("ring", 16, 3)]
    check_result(matches and matches[0]["mean_steps"] == expected["mean_steps"], "tables")
    yield Result("tables", "scalar on one cell", measurement, baseline)


def benchmark_compare(
    workload: str, labels_by_sorter: dict[str, str], baseline_sorters: str, element_count: int
) -> Iterator[Result]:
    """Compare each labeled sorter with the fastest baseline on the same device.

    An in-place sorter is compared with in-place baselines only. `sortlab compare` checks each
    output, and also runs on the GPU if there is one.
    """
    sorter_names = ",".join([*labels_by_sorter, baseline_sorters])
    measurement, output = measure_sortlab(
        f"compare {workload} --count {element_count} --runs 3 --only {sorter_names}"
    )
    sorters = [sorter for sorter in output["results"] if sorter.get("verified")]
    for sorter in sorters:
        if sorter["name"] not in labels_by_sorter:
            continue
        baselines = [
            candidate
            for candidate in sorters
            if candidate["role"] == "peer"
            and candidate["device"] == sorter["device"]
            and (candidate["in_place"] or not sorter["in_place"])
        ]
        check_result(
            baselines, f"no verified baseline for {sorter['name']} among {baseline_sorters}"
        )
        fastest = min(baselines, key=lambda baseline: float(baseline["median_ms"]))
        yield Result(
            labels_by_sorter[sorter["name"]] + (" on the GPU" if sorter["device"] == "gpu" else ""),
            fastest["name"],
            Measurement(sorter["median_ms"] / 1e3),
            Measurement(fastest["median_ms"] / 1e3),
        )
    total_sort_time = Measurement(sum(sum(sorter["samples_ms"]) for sorter in sorters) / 1e3)
    yield Result(f"compare {workload.split()[0]}", "its timed runs", measurement, total_sort_time)


def benchmark_reproduce(record_count: int) -> Iterator[Result]:
    options = f"--count {record_count} --runs 3"
    measurement = measure_command(f"sortlab reproduce report --parts table {options} --no-figures")
    baseline, _ = measure_sortlab(f"compare particles --only paper {options}")
    check_result("tpt3" in Path("report/report.md").read_text(encoding="utf-8"), "reproduce")
    yield Result("reproduce", "compare", measurement, baseline)


def benchmark_library(program: str, record_and_wire_count: tuple[int, int]) -> Iterator[Result]:
    for line in subprocess.check_output([program, *map(str, record_and_wire_count)]).splitlines():
        call = json.loads(line)
        times = Measurement(call["seconds"]), Measurement(call["peer_seconds"])
        yield Result(call["name"], call["peer"], *times)


PARTICLE_LABELS = {
    "sortlab": "sortlab_sort",
    "sortlab-keys": "sortlab_sort, keys beside",
    "sortlab-unstable": "sortlab_sort, unstable",
    "sortlab-in-place": "sortlab_sort_in_place",
}
PARTICLE_WORKLOAD = "particles --record-size 84 --keys 11 --bins 1,64,1024"
ROW_LABELS = {"network": "sortlab_rows_run"}
ROW_WORKLOAD = "rows -n 23 --type int64 --network pairwise"

# Each benchmark's function, and the input sizes to call it with.
BENCHMARKS: dict[str, tuple[Callable[[Any], Iterator[Result]], list[Any]]] = {
    "info, tables": (benchmark_info_and_tables, [0]),
    "steps, 2 letters": (partial(benchmark_steps, "2 letters", "hybrid:5 -n"), [10, 20, 24]),
    "steps, samples": (
        partial(benchmark_steps, "samples", "ring -n 70 -w 5 --samples"),
        [70, 70000, 700000],
    ),
    "steps, 7 letters": (benchmark_steps_large_alphabet, [10, 24, 28]),
    "inversions": (benchmark_inversions, [11, 130, 230]),
    "search": (benchmark_search, [10**6, 10**8, 10**9]),
    "trace": (benchmark_trace, [14, 410, 1300]),
    "verify": (benchmark_verify, [11, 37, 75]),
    "verify --redundant": (benchmark_find_redundant, [11, 23, 47]),
    "show, unrolling": (benchmark_unroll, [12, 24, 36]),
    "show, SVG": (benchmark_show_svg, [11, 190, 1000]),
    "run, .npy": (benchmark_npy_rows, [1300, 410000, 4100000]),
    "run, text": (benchmark_text_rows, [130, 41000, 410000]),
    "sort, few keys": (partial(benchmark_sort, 11), [1300, 1300000, 13000000]),
    "sort, many keys": (partial(benchmark_sort, 700000), [1300, 1300000, 13000000]),
    "compare particles": (
        partial(
            benchmark_compare, PARTICLE_WORKLOAD, PARTICLE_LABELS, "tpt3,ips4o,pdqsort,cub-index"
        ),
        [1300, 700000, 7000000],
    ),
    "compare rows": (
        partial(benchmark_compare, ROW_WORKLOAD, ROW_LABELS, "vqsort,cub-segmented"),
        [2300, 2300000, 23000000],
    ),
    "reproduce": (benchmark_reproduce, [1300, 130000, 1300000]),
    "library": (
        partial(benchmark_library, "library_benchmark"),
        [(1300, 13), (3100000, 3100), (31000000, 20000)],
    ),
    "library, GPU": (
        partial(benchmark_library, "gpu_library_benchmark"),
        [(1300, 130), (3100000, 3100), (31000000, 10000)],
    ),
}


def format_cell(result: Result) -> str:
    milliseconds = float(f"{1e3 * result.measurement.seconds:.3g}")
    ratio = float(f"{result.measurement.seconds / result.baseline.seconds:.2g}")
    return f"{milliseconds:g} ({ratio:g})"


def format_table_row(results: tuple[Result, ...]) -> str:
    """`results` has one element for each input size."""
    time_cells = " | ".join([*map(format_cell, results), "", ""][:3])
    peak_bytes = [result.measurement.peak_bytes for result in results[1:]]
    memory_cell = ", ".join(str(size >> 20) for size in peak_bytes if size)
    return f"| `{results[0].name}` | {results[-1].baseline_name} | {time_cells} | {memory_cell} |"


def main() -> None:
    build_directory, name_filters = Path(sys.argv[1]).resolve(), sys.argv[2:]
    os.environ["PATH"] = f"{build_directory}:{build_directory / 'benchmarks'}:{os.environ['PATH']}"
    print("Milliseconds, and in brackets the time over that of the floor or peer.\n")
    print("| Operation | Floor or peer | Small | Large | Ten times | Peak MiB: large, ten times |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory(dir=build_directory) as working_directory:
        os.chdir(working_directory)
        for name, (run_benchmark, sizes) in BENCHMARKS.items():
            if name_filters and not any(substring in name for substring in name_filters):
                continue
            for results in zip(*(list(run_benchmark(size)) for size in sizes)):
                print(format_table_row(results))
            sys.stdout.flush()


if __name__ == "__main__":
    main()
