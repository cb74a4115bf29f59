#!/usr/bin/env python3
"""Time `pleiad check` on a collection of puzzles against recorded times of peers, and print the figures as Markdown.

The collection is a folder with one .jsonl file for each genre. A line is one puzzle:
{"puzzle": GENRE, "input": TEXT, "expect": {"answer": TEXT, if known}, "peer": {"name": NAME, "seconds": TIME or null}}
One process checks all of a genre, and its CPU time is shared out by each instance's `seconds`.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import geometric_mean

from compare import build_pleiad, heading, row
from deductions import Record, run
from generate import figure

OWN_MODEL = " (own model)"


def is_expected(answer: str, case: Record) -> bool:
    return answer.split() == case["expect"].get("answer", answer).split()


def own_times(pleiad: str, cases: list[Record]) -> list[float]:
    """The milliseconds that each case takes."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, str(number)) for number in range(len(cases))]
        for file, case in zip(files, cases):
            file.write_text(case["input"])
        records, total = run(pleiad, "check", cases[0]["puzzle"], *map(str, files), "--threads", "1")
    for case, record in zip(cases, records, strict=True):
        is_right = record["status"] == "unique" and is_expected(record["answer"], case)
        # Where no peer finishes, nobody has shown that the published answer is the only one.
        if not is_right and (case["peer"]["seconds"] or record["status"] != "multiple"):
            sys.exit(f"pleiad does not give the expected answer to this {case['puzzle']}:\n{case['input']}")
    return [total * record["seconds"] / sum(record["seconds"] for record in records) for record in records]


def time_genre(pleiad: str, cases: list[Record], rounds: int) -> list[float]:
    """Prints the row of a genre, and gives the speed-up on each case that a peer finishes."""
    times = [min(own) for own in zip(*(own_times(pleiad, cases) for _ in range(rounds)))]
    raced = [(case["peer"], time) for case, time in zip(cases, times) if case["peer"]["seconds"]]
    ratios = [1000 * peer["seconds"] / time for peer, time in raced]
    name = Counter(peer["name"] for peer, _ in raced).most_common(1)[0][0].replace(OWN_MODEL, "\\*")
    theirs, ours = geometric_mean(1000 * peer["seconds"] for peer, _ in raced), geometric_mean(time for _, time in raced)
    speed_ups = (f"{figure(ratio)}x" for ratio in (geometric_mean(ratios), min(ratios)))
    row(cases[0]["puzzle"], name, figure(theirs), figure(ours), figure(max(times)), *speed_ups)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("collection", type=Path)
    parser.add_argument("--rounds", type=int, default=3, help="each time is the least of so many (default: 3)")
    parser.add_argument("--pleiad", help="the program to time (default: a release build)")
    arguments = parser.parse_args()
    pleiad = arguments.pleiad or build_pleiad()
    heading("Genre", "Peer", "Peer, typical ms", "pleiad, typical ms", "pleiad, slowest ms", "Speed-up", "Least speed-up")
    means = []
    for file in sorted(arguments.collection.glob("*.jsonl")):
        cases = [json.loads(line) for line in file.read_text().splitlines()]
        means.append(geometric_mean(time_genre(pleiad, cases, arguments.rounds)))
    row("Geometric mean", *[""] * 4, f"{figure(geometric_mean(means))}x", "")


if __name__ == "__main__":
    main()
