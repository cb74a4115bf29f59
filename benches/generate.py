#!/usr/bin/env python3
"""Time `pleiad generate` for every genre, beside Simon Tatham's generators where he has one, and print Markdown.

His are Debian's sgt-puzzles. Each side makes a series in one process on one thread, and its CPU time is shared out.
"""

import argparse
import json
import resource
import subprocess
from statistics import geometric_mean, median

from compare import build_pleiad, heading, row

LEAST_PEER_MS = 400

# The usual size, where that is not 10.
SIZES = {"sudoku": 9, "jigsaw-sudoku": 9, "killer-sudoku": 9, "kenken": 6, "skyscrapers": 6}

# His program, and its settings for the same size at its easiest and hardest level that needs no search.
PEERS = {
    "akari": ("lightup", "10x10b20s2d0", "10x10b20s2d1"),
    "binairo": ("unruly", "10x10ude", "10x10udn"),
    "fillomino": ("filling", "10x10", "10x10"),
    "galaxies": ("galaxies", "10x10dn", "10x10dn"),
    "hashi": ("bridges", "10x10i30e10m2d0", "10x10i30e10m2d2"),
    "hitori": ("singles", "10x10de", "10x10dk"),
    "jigsaw-sudoku": ("solo", "9jadt", "9jade"),
    "kenken": ("keen", "6de", "6dx"),
    "killer-sudoku": ("solo", "3x3ka", "3x3ka"),
    "kuromasu": ("range", "10x10", "10x10"),
    "masyu": ("pearl", "10x10de", "10x10dt"),
    "nonogram": ("pattern", "10x10", "10x10"),
    "shikaku": ("rect", "10x10", "10x10"),
    "skyscrapers": ("towers", "6de", "6dx"),
    "slant": ("slant", "10x10de", "10x10dh"),
    "slitherlink": ("loopy", "10x10t0de", "10x10t0dh"),
    "sudoku": ("solo", "3x3adt", "3x3ade"),
    "tents": ("tents", "10x10de", "10x10dt"),
}


def timed(command: list[str]) -> tuple[float, list[str]]:
    """The CPU milliseconds of a command, and its lines."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    return 1000 * (spent() - before), lines


def own_times(pleiad: str, genre: str, count: int) -> list[float]:
    """The milliseconds that each puzzle took."""
    size = [] if genre == "magic-star" else ["-p", f"height={SIZES.get(genre, 10)}"]
    series = ["--seed", "1", "--limit", str(count), "--threads", "1", "--format", "json"]
    total, lines = timed([pleiad, "generate", genre, *size, *series])
    seconds = [json.loads(line)["seconds"] for line in lines]
    return [total * share / sum(seconds) for share in seconds]


def peer_time(program: str, settings: str, count: int) -> float:
    """His programs load a window toolkit, so the series is lengthened until that is lost in it."""
    total, lines = timed([f"/usr/games/sgt-{program}", "--generate", str(count), f"{settings}#1"])
    assert len(lines) == count
    return total / count if total >= LEAST_PEER_MS else peer_time(program, settings, 4 * count)


def genres(pleiad: str) -> list[str]:
    names = [json.loads(line)["puzzle"] for line in timed([pleiad, "list", "--format", "json"])[1]]
    shown = {name: json.loads(timed([pleiad, "show", name, "--format", "json"])[1][0]) for name in names}
    return sorted(name for name in names if "generate" in shown[name])


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pleiad", help="the program to time (default: a release build)")
    parser.add_argument("--count", type=int, default=30, help="puzzles in a series")
    parser.add_argument("only", nargs="*", help="genres")
    arguments = parser.parse_args()
    pleiad = arguments.pleiad or build_pleiad()

    heading("Genre", "Size", "Median ms", "Mean ms", "Peer", "Its easiest, ms", "Ratio", "Its hardest, ms", "Ratio")
    ratios: list[list[float]] = [[], []]
    for genre in arguments.only or genres(pleiad):
        times = own_times(pleiad, genre, arguments.count)
        mean = sum(times) / len(times)
        cells = [genre, "" if genre == "magic-star" else str(SIZES.get(genre, 10)), figure(median(times)), figure(mean)]
        if genre in PEERS:
            program, *levels = PEERS[genre]
            peer = {level: peer_time(program, level, arguments.count) for level in set(levels)}
            cells.append(program)
            for level, column in zip(levels, ratios):
                column.append(peer[level] / mean)
                cells += [figure(peer[level]), f"{figure(column[-1])}x"]
        row(*cells, *[""] * (9 - len(cells)))
    if ratios[0]:
        easiest, hardest = (figure(geometric_mean(column)) for column in ratios)
        row("Geometric mean", *[""] * 5, f"{easiest}x", "", f"{hardest}x")


if __name__ == "__main__":
    main()
