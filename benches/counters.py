"""The large counts in Graphillion or Ganak, whichever is the faster for each. Prints the count.

usage: counters.py PUZZLE N                               (on an N by N grid of points)
       counters.py seven-princesses SIZE MAJORITY < classroom
"""

import os
import sys
from collections.abc import Callable

# The counters read this as they load. Each is imported only where it is used, as loading is part of its time.
os.environ["OMP_NUM_THREADS"] = "1"


def grid_edges(rows: int, cols: int) -> list[tuple[int, int]]:
    """Point by point, the order in which Graphillion is told to take them. Points count from 1."""
    edges = []
    for point in range(1, rows * cols + 1):
        if point % cols:
            edges.append((point, point + 1))
        if point + cols <= rows * cols:
            edges.append((point, point + cols))
    return edges


def subgraphs(rows: int, cols: int) -> type:
    from graphillion import GraphSet, Universe

    Universe.set_universe(grid_edges(rows, cols), traversal="as-is")
    GraphSet.omp_set_num_threads(1)
    return GraphSet


def independent_sets(n: int) -> int:
    from pyganak import Counter

    counter = Counter()
    for a, b in grid_edges(n, n):
        counter.add_clause([-a, -b])
    return counter.count()


def seven_princesses(size: int, majority: int) -> int:
    rows = sys.stdin.read().split()
    groups = subgraphs(len(rows), len(rows[0])).weighted_induced_graphs(lower=size, upper=size)
    marked = {point: int(seat == "S") for point, seat in enumerate("".join(rows), 1)}
    return groups.to_vertexsetset().cost_ge(marked, majority).len()


PUZZLES: dict[str, Callable[..., int]] = {
    "corner-paths": lambda n: subgraphs(n, n).paths(1, n * n).len(),
    "grid-cycles": lambda n: subgraphs(n, n).cycles().len(),
    "hamiltonian-cycles": lambda n: subgraphs(n, n).cycles(is_hamilton=True).len(),
    "domino-tilings": lambda n: subgraphs(n, n).perfect_matchings().len(),
    "independent-sets": independent_sets,
    "seven-princesses": seven_princesses,
}

if __name__ == "__main__":
    print(PUZZLES[sys.argv[1]](*map(int, sys.argv[2:])))
