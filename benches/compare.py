#!/usr/bin/env python3
"""Time pleiad beside its peers, check every answer, and print the figures as Markdown.

The founding puzzles are timed against `cat`, which shows what any process costs. The classics are
timed against the tuned models in gecode.cpp, which need g++ and Gecode (Debian: libgecode-dev).
The large counts are timed against Graphillion or Ganak (counters.py), which pip installs under target/.
A time is the CPU time of the whole process, and the least over the rounds; the sides take turns.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")

# A process that lasts a millisecond needs many more tries before its least time settles.
SHORT_RUNS_A_ROUND = 100


@dataclass(frozen=True)
class Founding:
    title: str
    puzzle: str
    instance: str
    answer: str
    command: str = "run"


@dataclass(frozen=True)
class Classic:
    puzzle: str
    params: str
    gecode_size: int
    answer: int
    command: str = "count"


@dataclass(frozen=True)
class Counting:
    puzzle: str
    params: str
    peer: str
    peer_arguments: str
    answer: int
    instance: str = ""


FOUNDING = [
    Founding(
        "Magic Star, three givens",
        "magic-star",
        "....x....\n.A.I.D.x.\n..x...x..\n.x.x.x.x.\n....x....\n",
        "....F....\n.A.I.D.L.\n..H...E..\n.C.J.B.K.\n....G....\n",
    ),
    Founding(
        "Magic Star, empty",
        "magic-star",
        "....x....\n.x.x.x.x.\n..x...x..\n.x.x.x.x.\n....x....\n",
        "....A....\n.B.D.L.H.\n..J...F..\n.K.E.C.G.\n....I....\n",
    ),
    Founding(
        "Magic Star, empty, counting all 960",
        "magic-star",
        "....x....\n.x.x.x.x.\n..x...x..\n.x.x.x.x.\n....x....\n",
        "960\n",
        command="count",
    ),
    Founding("Seven Princesses, five S", "seven-princesses", "YYYYY\nSYSYS\nYYYYY\nYSYYS\nYYYYY\n", "2\n"),
    Founding("Seven Princesses, all S", "seven-princesses", "SSSSS\n" * 5, "3546\n"),
]

CLASSICS = [
    Classic("queens", "n=13", 13, 73712),
    Classic("magic-square", "n=4", 4, 7040),
    Classic("magic-polygram", "n=8", 8, 1792),
    Classic("magic-hexagon", "", 3, 12),
    Classic("langford", "n=11", 11, 35584),
    Classic("costas", "n=11", 11, 4368),
    Classic("all-interval", "n=15", 15, 25592),
    Classic("latin-square", "n=5", 5, 161280),
    Classic("pentominoes", "height=4 width=15", 4, 1472),
    Classic("golomb", "n=10", 10, 55, command="run"),  # the answer is the last mark
]

COUNTERS = ["graphillion==2.1", "pyganak==2.9.0"]

COUNTING = [
    Counting("corner-paths", "height=12 width=12", "Graphillion", "12", 182413291514248049241470885236),
    Counting("grid-cycles", "height=12 width=12", "Graphillion", "12", 109331355810135629946698361371),
    Counting("hamiltonian-cycles", "height=12 width=12", "Graphillion", "12", 1076226888605605706),
    Counting("domino-tilings", "height=16 width=16", "Graphillion", "16", 2444888770250892795802079170816),
    Counting("independent-sets", "height=15 width=15", "Ganak", "15", 52521741712869136440040654451875316861275),
    Counting("knights-tour", "height=6 width=6", "Gecode", "6", 9862),
    Counting(
        "seven-princesses",
        "size=12 majority=7",
        "Graphillion",
        "12 7",
        601965,
        "SYSSYYS\nYYSYSSY\nSSYYYSY\nYSYSSYY\nYYSYSYS\nSYYSYSS\nYSSYYSY\n",
    ),
]


@dataclass(frozen=True)
class Side:
    """A command, and the words with which its output must end."""

    command: list[str]
    answer: str

    def seconds(self, instance: str) -> float:
        with tempfile.TemporaryFile("w+") as stdin, tempfile.TemporaryFile("w+") as stdout:
            stdin.write(instance)
            stdin.seek(0)
            streams = [(os.POSIX_SPAWN_DUP2, stdin.fileno(), 0), (os.POSIX_SPAWN_DUP2, stdout.fileno(), 1)]
            child = os.posix_spawn(self.command[0], self.command, os.environ, file_actions=streams)
            _, status, usage = os.wait4(child, 0)
            stdout.seek(0)
            printed, wanted = stdout.read(), self.answer.split()
        if status != 0 or printed.split()[-len(wanted) :] != wanted:
            code = os.waitstatus_to_exitcode(status)
            sys.exit(f"`{' '.join(self.command)}` exited with {code} and printed {printed!r}; expected {self.answer!r}")
        return usage.ru_utime + usage.ru_stime


def race(ours: Side, theirs: Side, rounds: int, instance: str = "") -> tuple[float, float]:
    """Each side's least time."""
    times = [(ours.seconds(instance), theirs.seconds(instance)) for _ in range(rounds)]
    return min(time for time, _ in times), min(time for _, time in times)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(first: str, *figures: str) -> None:
    print()
    row(first, *figures)
    print("|---|" + "--:|" * len(figures))


def time_founding(cases: list[Founding], pleiad: str, rounds: int) -> None:
    cat = find("cat")
    heading("Puzzle", "pleiad", "`cat`", "Times `cat`")
    for case in cases:
        solve = Side([pleiad, case.command, case.puzzle], case.answer)
        ours, theirs = race(solve, Side([cat], case.instance), rounds * SHORT_RUNS_A_ROUND, case.instance)
        row(case.title, f"{ours * 1000:.2f} ms", f"{theirs * 1000:.2f} ms", f"{ours / theirs:.1f}")


def time_classics(cases: list[Classic], pleiad: str, rounds: int) -> None:
    gecode = build_gecode()
    heading("Puzzle", "Answer", "pleiad", version(gecode), "Speed-up")
    ratios = []
    for case in cases:
        solve = Side([pleiad, case.command, case.puzzle, "--threads", "1", *options_for(case.params)], str(case.answer))
        ours, theirs = race(solve, Side([gecode, case.puzzle, str(case.gecode_size)], str(case.answer)), rounds)
        ratios.append(theirs / ours)
        title = f"{case.puzzle} {case.params}".strip()
        row(title, case.answer, f"{ours:.3f} s", f"{theirs:.3f} s", f"{ratios[-1]:.1f}x")
    row("Geometric mean", "", "", "", f"{geometric_mean(ratios):.1f}x")


def time_counting(cases: list[Counting], pleiad: str, rounds: int) -> None:
    heading("Count", "Peer", "pleiad", "Peer's time", "Speed-up")
    ratios = []
    for case in cases:
        peer = [build_gecode()] if case.peer == "Gecode" else [install_counters(), str(ROOT / "benches/counters.py")]
        count = Side([pleiad, "count", case.puzzle, "--threads", "1", *options_for(case.params)], str(case.answer))
        rival = Side([*peer, case.puzzle, *case.peer_arguments.split()], str(case.answer))
        ours, theirs = race(count, rival, rounds, case.instance)
        ratios.append(theirs / ours)
        row(f"{case.puzzle} {case.params}", case.peer, f"{ours:.3f} s", f"{theirs:.3f} s", f"{ratios[-1]:.1f}x")
    row("Geometric mean", "", "", "", f"{geometric_mean(ratios):.1f}x")


def options_for(params: str) -> list[str]:
    return [word for param in params.split() for word in ("-p", param)]


def find(program: str) -> str:
    return shutil.which(program) or sys.exit(f"cannot find the program `{program}`")


def build(command: list[str], advice: str) -> None:
    if subprocess.run([find(command[0]), *command[1:]], cwd=ROOT).returncode != 0:
        sys.exit(advice)


def build_pleiad() -> str:
    build(["cargo", "build", "--release"], "pleiad did not build")
    return str(TARGET / "release/pleiad")


def build_gecode() -> str:
    source, program = ROOT / "benches/gecode.cpp", TARGET / "peers/gecode"
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        program.parent.mkdir(parents=True, exist_ok=True)
        libraries = [f"-lgecode{part}" for part in "minimodel search int set float kernel support".split()]
        build(
            ["g++", "-std=c++17", "-O3", "-DNDEBUG", str(source), "-o", str(program), *libraries],
            "the Gecode models did not build; on Debian or Ubuntu, install libgecode-dev",
        )
    return str(program)


@cache
def install_counters() -> str:
    """The Python of an environment that has the counters."""
    home = TARGET / "peers/counters"
    if not home.exists():
        build([sys.executable, "-m", "venv", str(home)], "cannot make a Python environment; install python3-venv")
    python = str(home / "bin/python")
    pip = [python, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    build([*pip, "install", *COUNTERS], "the counters did not install")
    return python


def version(program: str) -> str:
    return subprocess.run([program, "--version"], capture_output=True, text=True, check=True).stdout.strip()


def processor() -> str:
    description = Path("/proc/cpuinfo")
    lines = description.read_text().splitlines() if description.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("puzzles", nargs="*", metavar="PUZZLE", help="only these puzzles (default: all)")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="keep the least of N times (default: 3)")
    parser.add_argument("--pleiad", metavar="PATH", help="time this program (default: a fresh release build)")
    options = parser.parse_args()

    known = {case.puzzle for case in FOUNDING + CLASSICS + COUNTING}
    chosen = set(options.puzzles) or known
    if unknown := chosen - known:
        parser.error(f"no benchmark for {', '.join(sorted(unknown))}; choose from {', '.join(sorted(known))}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    pleiad = find(options.pleiad or build_pleiad())
    print(f"{version(pleiad)} on {processor()}. CPU time of the whole process, least of the rounds.")
    if founding := [case for case in FOUNDING if case.puzzle in chosen]:
        time_founding(founding, pleiad, options.rounds)
    if classics := [case for case in CLASSICS if case.puzzle in chosen]:
        time_classics(classics, pleiad, options.rounds)
    if counting := [case for case in COUNTING if case.puzzle in chosen]:
        time_counting(counting, pleiad, options.rounds)


if __name__ == "__main__":
    main()
