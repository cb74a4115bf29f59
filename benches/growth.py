#!/usr/bin/env python3
"""Run each job at one size and at four times that, and print its CPU time and peak memory as Markdown.

A job that grows in step with its size takes about four times as long. It needs GNU time (Debian: time).
"""

import argparse
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import isqrt
from pathlib import Path

from boards import GENRES, board
from compare import ROOT, TARGET

STAR = "....x.....A.I.D.x...x...x...x.x.x.x.....x....\n"


@dataclass(frozen=True)
class Job:
    title: str
    size: int
    # `{n}` is the size, and `{file}` a file that holds `text(n)`.
    arguments: str
    text: Callable[[int], str] = lambda n: ""


def definition(n: int, rule: str, field: str = "define", entry: str = "") -> str:
    """A row of variables, with `rule` and perhaps an `entry` of `field` for each `{i}` below n."""

    def each(template: str) -> str:
        return ",\n".join(template.format(i=i) for i in range(n if template else 0))

    row = f'"x": Int(over: "range({n + 1})", min: 0, max: 2)'
    maps = {"variables": [row]}
    maps.setdefault(field, []).append(each(entry))
    fields = "".join(f"{name}: {{{', '.join(entries)}}},\n" for name, entries in maps.items())
    return f"Puzzle({fields}rules: [{each(rule)}])"


def long_sum(n: int) -> str:
    return f'Puzzle(variables: {{"x": Int(over: "range({n})", min: 0, max: 2)}}, rules: [Sum(of: "x", eq: {n})])'


def square(genre: str) -> Callable[[int], str]:
    return lambda cells: board(genre, isqrt(cells))


DIFFER = "x[{i}] != x[{i} + 1]"
JOBS = [
    Job("Rules", 100_000, "check {file}", lambda n: definition(n, f'Require("{DIFFER}")')),
    Job("Defines", 100_000, "check {file}", lambda n: definition(n, 'Require("d{i}")', "define", f'"d{{i}}": "{DIFFER}"')),
    Job("Parameters", 100_000, "check {file}", lambda n: definition(n, 'Require("x[{i}] != p{i}")', "params", '"p{i}": 1')),
    Job("Named variables", 100_000, "check {file}", lambda n: definition(n, 'Require("x[{i}] != v{i}")', "variables", '"v{i}": Bool()')),
    Job("Terms of one sum", 100_000, "check {file}", long_sum),
    Job("Lines of a batch", 50_000, "run magic-star {file} --lines", lambda n: STAR * n),
    Job("Values of a range", 50_000, "count seven-princesses --example -p size=1 -p majority=1..{n}"),
    Job("Solutions as text", 1_000_000, "solve latin-square -p n=6 --limit {n}"),
    Job("Solutions as JSON", 1_000_000, "solve latin-square -p n=6 --limit {n} --format json"),
    Job("Cells as SVG", 10_000, "solve slitherlink {file} --format svg", square("slitherlink")),
    Job("Cells under `--pretty`", 10_000, "solve slitherlink {file} --pretty", square("slitherlink")),
    Job("Cells as a link", 10_000, "show slitherlink {file} --link", square("slitherlink")),
    Job("Cells under `hint`", 10_000, "hint slitherlink {file}", square("slitherlink")),
    Job("Cells under `deduce`", 10_000, "deduce akari {file}", square("akari")),
    Job("Cells under `--random`", 10_000, "solve akari {file} --random --seed 1", square("akari")),
    Job("Queens", 500, "solve queens -p n={n}"),
]

BOARDS = [Job(genre, 100 * 100, f"check {genre} {{file}}", square(genre)) for genre in GENRES]


def measure(pleiad: Path, job: Job, n: int, timeout: float) -> tuple[float, float] | None:
    """Seconds and megabytes, unless the time limit was reached."""
    with tempfile.TemporaryDirectory() as folder:
        file, usage = Path(folder, "job.ron"), Path(folder, "usage")
        file.write_text(job.text(n))
        command = [pleiad, *job.arguments.format(n=n, file=file).split(), "--threads", "1", "--timeout", str(timeout)]
        # A child of Python starts with Python's peak memory, and `time` counts only hundredths of a second.
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        ran = subprocess.run(["time", "-f", "%M", "-o", usage, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if ran.returncode not in (0, 1, 3):
            raise SystemExit(f"{job.title}: {ran.stderr.decode()}")
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return None if ran.returncode == 3 else (seconds, int(usage.read_text().split()[-1]) / 1024)


def table(heading: str, jobs: Iterable[Job], pleiad: Path, timeout: float) -> None:
    print(f"| {heading} | Size | Time | Memory | Time over that at a quarter of the size |\n|---|--:|--:|--:|--:|")
    for job in jobs:
        small, large = (measure(pleiad, job, n, timeout) for n in (job.size // 4, job.size))
        figures = f"{large[0]:.3f} s | {large[1]:.0f} MB" if large else f"over {timeout:g} s | "
        ratio = f"{large[0] / small[0]:.1f}" if small and large else ""
        print(f"| {job.title} | {job.size:,} | {figures} | {ratio} |", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pleiad", type=Path, help="the program to time [default: a new release build]")
    parser.add_argument("--timeout", type=float, default=10, help="seconds for one instance")
    options = parser.parse_args()
    if not options.pleiad:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    for heading, jobs in ("Job", JOBS), ("Genre", BOARDS):
        table(heading, jobs, options.pleiad or TARGET / "release" / "pleiad", options.timeout)


if __name__ == "__main__":
    main()
