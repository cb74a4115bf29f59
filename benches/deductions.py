#!/usr/bin/env python3
"""Time `deduce`, `why` and `hint` on generated puzzles, and print the figures as Markdown.

`hint` gets each puzzle as it was generated. `deduce` gets a draft of it that has several solutions, and `why` one
that has none; a draft has a few tokens blanked or copied at random. A time is the CPU time of the whole process.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from compare import build_pleiad, heading, row

Record = dict[str, Any]

GRADES = ["easy", "medium", "hard", "expert"]
DRAFTS_A_PUZZLE = 120


def run(pleiad: str, *arguments: str, instance: str = "") -> tuple[list[Record], float]:
    """What a command prints as JSON, and the milliseconds that it takes."""
    with tempfile.TemporaryFile("w+") as stdin, tempfile.TemporaryFile("w+") as stdout:
        stdin.write(instance)
        stdin.seek(0)
        command = [pleiad, *arguments, "--format", "json"]
        child = subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        stdout.seek(0)
        return [json.loads(line) for line in stdout], 1000 * (usage.ru_utime + usage.ru_stime)


def genres(pleiad: str) -> list[str]:
    """The built-in puzzles that can be generated."""
    names = [record["puzzle"] for record in run(pleiad, "list")[0]]
    return sorted(name for name in names if run(pleiad, "show", name)[0][0].get("generate"))


def changed(puzzle: str, rng: Random) -> str:
    header, *rows = [line.split() for line in puzzle.splitlines()]
    blank = rng.choice(["-", "?", None])
    for _ in range(rng.randint(1, 4)):
        tokens = rng.choice(rows)
        clues = [position for position, token in enumerate(tokens) if token != "-"] or [0]
        tokens[rng.choice(clues)] = blank or rng.choice(rng.choice(rows))
    return "".join(" ".join(tokens) + "\n" for tokens in [header, *rows])


def drafts(pleiad: str, genre: str, puzzle: str) -> dict[str, str]:
    """The first draft of `puzzle` with each verdict."""
    rng = Random(puzzle)
    texts = [changed(puzzle, rng) for _ in range(DRAFTS_A_PUZZLE)]
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, str(number)) for number in range(len(texts))]
        for file, text in zip(files, texts):
            file.write_text(text)
        verdicts, _ = run(pleiad, "check", genre, *map(str, files), "--threads", "1")
    return {verdict["status"]: text for verdict, text in reversed(list(zip(verdicts, texts, strict=True)))}


def spread(runs: list[tuple[Record, float]]) -> str:
    times = [time for _, time in runs]
    return f"{median(times):.0f} / {max(times):.0f}" if times else ""


def time_genre(pleiad: str, genre: str, count: int) -> None:
    def each(instances: list[str], command: str, *options: str) -> list[tuple[Record, float]]:
        runs = [run(pleiad, command, genre, *options, "--threads", "1", instance=text) for text in instances]
        return [(records[0], time) for records, time in runs]

    generated, _ = run(pleiad, "generate", genre, "--seed", "1", "--limit", str(count), "--threads", "1")
    puzzles = [record["input"] for record in generated if record["status"] == "unique"]
    found = [drafts(pleiad, genre, puzzle) for puzzle in puzzles]
    deductions = each([own["multiple"] for own in found if "multiple" in own], "deduce")
    clashes = each([own["none"] for own in found if "none" in own], "why")
    walks = each(puzzles, "hint", "--all")
    unfinished = sum("inexact" in record or record.get("minimal") is False for record, _ in deductions + clashes)
    grades = Counter(record["grade"] for record, _ in walks)
    times = map(spread, [deductions, clashes, each(puzzles, "hint"), walks])
    row(genre, *times, unfinished or "", " ".join(str(grades[grade]) for grade in GRADES))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genres", nargs="*", help="default: every one that can be generated")
    parser.add_argument("--puzzles", type=int, default=10, help="how many of each genre (default: 10)")
    parser.add_argument("--pleiad", help="the program to time (default: a release build)")
    arguments = parser.parse_args()
    pleiad = arguments.pleiad or build_pleiad()
    heading("Genre", "`deduce`", "`why`", "`hint`", "`hint --all`", "Cut short", "Grades")
    for genre in arguments.genres or genres(pleiad):
        time_genre(pleiad, genre, arguments.puzzles)


if __name__ == "__main__":
    main()
