"""Boards of any size in every pencil genre. Each is made from a solution, so it has at least one.

usage: boards.py GENRE SIZE     (SIZE is a multiple of 10)
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby, pairwise, product, takewhile
from math import isqrt
from typing import Any

# A cell is a complex number, so that cells and steps add: the real part is its row.
Cell = complex
N, E, S, W = STEPS = (-1, 1j, 1, -1j)
RING = (N, N + E, E, S + E, S, S + W, W, N + W)


class Boards:
    """Each method whose name is in GENRES gives the lines of an instance."""

    def __init__(self, n: int) -> None:
        self.n, self.rng, self.head = n, random.Random(n), f"{n} {n}"
        self.cells = [complex(row, col) for row, col in product(range(n), repeat=2)]
        self.board = set(self.cells)
        self.rows = [self.cells[row * n : row * n + n] for row in range(n)]
        self.cols = [self.cells[col::n] for col in range(n)]
        # No two of these touch, and the other cells run at most four in a line.
        self.spots = {c for c in self.cells if (c.real + 2 * c.imag) % 5 == 0}

    def grid(self, clues: Mapping[Cell, Any], share: float = 1, extra: int = 0) -> list[str]:
        def token(c: Cell) -> str:
            return str(clues[c]) if c in clues and self.rng.random() < share else "-"

        size = range(self.n + extra)
        return [" ".join(token(complex(row, col)) for col in size) for row in size]

    def shuffled(self, cells: Iterable[Cell]) -> list[Cell]:
        cells = list(cells)
        return self.rng.sample(cells, len(cells))

    def ray(self, c: Cell, step: complex, within: set[Cell]) -> Iterator[Cell]:
        return takewhile(within.__contains__, (c + step * k for k in range(1, self.n)))

    def margins(self, solid: Mapping[Cell, Any]) -> list[str]:
        return [" ".join(str(sum(c in solid for c in line)) for line in lines) for lines in (self.cols, self.rows)]

    def views(self, within: set[Cell]) -> dict[Cell, int]:
        return {c: 1 + sum(len(list(self.ray(c, step, within))) for step in STEPS) for c in within}

    def rooms(self, seeds: dict[Cell, int]) -> list[str]:
        """Rooms that spread from their seeds until they fill the board."""
        queue = self.shuffled(seeds)
        for c in queue:
            fresh = [c + step for step in STEPS if c + step in self.board and c + step not in seeds]
            seeds.update(dict.fromkeys(fresh, seeds[c]))
            queue += fresh
        return self.grid(seeds)

    def blocks(self, height: int, width: int) -> dict[Cell, Cell]:
        return {c: complex(c.real - c.real % height, c.imag - c.imag % width) for c in self.cells}

    def rectangles(self) -> list[list[Cell]]:
        free, found = set(self.cells), []
        for c in (c for c in self.cells if c in free):
            top = [c, *self.ray(c, E, free)][: self.rng.randint(1, 4)]
            found.append([d + k for k in range(self.rng.randint(1, 4)) for d in top if d + k in free])
            free.difference_update(found[-1])
        return found

    def blob(self, n: int) -> set[Cell]:
        """A winding area of an n by n board, whose outline is one loop."""
        inside, edge = set(), [complex(n // 2, n // 2)]
        while edge:
            c = edge.pop(self.rng.randrange(max(0, len(edge) - 30), len(edge)))
            ring = [c + step in inside for step in (*RING, N)]
            is_thin = sum(a != b for a, b in pairwise(ring)) <= 2 and sum(ring[:8]) <= 3
            if is_thin and 0 <= c.real < n and 0 <= c.imag < n and c not in inside:
                inside.add(c)
                edge += [c + step for step in STEPS]
        return inside

    def loop(self) -> list[Cell]:
        inside = self.blob(self.n - 1)
        sides = {N: (0, E), E: (E, S + E), S: (S + E, S), W: (S, 0)}
        after = {c + a: c + b for c in inside for step, (a, b) in sides.items() if c + step not in inside}
        path = [min(after, key=abs)]
        while len(path) < len(after):
            path.append(after[path[-1]])
        return path

    def joiner(self) -> Callable[[Cell, Cell], bool]:
        """Joins two points, and says whether they were apart."""
        parent: dict[Cell, Cell] = {}

        def root(c: Cell) -> Cell:
            while c in parent:
                parent[c] = parent.get(parent[c], parent[c])
                c = parent[c]
            return c

        return lambda a, b: root(a) != root(b) and parent.setdefault(root(a), root(b)) is not None

    def box(self) -> tuple[int, int]:
        tall = max(h for h in range(1, isqrt(self.n) + 1) if self.n % h == 0)
        return tall, self.n // tall

    def digits(self) -> dict[Cell, int]:
        (tall, wide), names = self.box(), self.rng.sample(range(1, self.n + 1), self.n)
        return {c: names[int(c.real % tall * wide + c.real // tall + c.imag) % self.n] for c in self.cells}

    def cages(self, sign: str) -> list[str]:
        digit = self.digits()
        pairs = {c for c in self.cells[::2] if self.rng.random() < 0.3}
        cage = {c: c + W if c + W in pairs else c for c in self.cells}
        totals = {c: f"{digit[c] + (digit[c + E] if c in pairs else 0)}{sign}" for c in cage.values()}
        return [self.head, *self.grid(totals), *self.grid(cage)]

    def scatter(self, shapes: Callable[[], list[complex]], gap: Iterable[complex]) -> list[list[Cell]]:
        """As many shapes as fit when none is a step of `gap` from another."""
        free, placed = set(self.cells), []
        for c in self.shuffled(self.cells):
            if free.issuperset(shape := [c + step for step in shapes()]):
                placed.append(shape)
                free.difference_update(d + step for d in shape for step in (0, *gap))
        return placed

    def akari(self) -> list[str]:
        white, lit, bulbs = {c for c in self.cells if self.rng.random() < 0.75}, set(), set()
        for c in (c for c in self.shuffled(self.cells) if c in white and c not in lit):
            bulbs.add(c)
            lit.update(d for step in STEPS for d in self.ray(c, step, white))
        return [self.head, *self.grid({c: sum(c + step in bulbs for step in STEPS) for c in self.board - white})]

    def battleships(self) -> list[str]:
        def ship() -> list[complex]:
            step = self.rng.choice((E, S))
            return [k * step for k in range(self.rng.randint(1, 4))]

        ships, part = self.scatter(ship, RING), {}
        for cells in ships:
            ends = "oo" if len(cells) == 1 else "we" if cells[1] == cells[0] + E else "ns"
            part |= dict.fromkeys(cells, "m") | {cells[0]: ends[0], cells[-1]: ends[1]}
        fleet = " ".join(str(sum(len(cells) == k for cells in ships)) for k in range(1, 5))
        return [f"{self.head} {fleet}", *self.margins(part), *self.grid(dict.fromkeys(self.cells, "x") | part, 0.9)]

    def binairo(self) -> list[str]:
        block = self.blocks(2, 2)
        flip = {c: self.rng.randrange(2) for c in block.values()}
        return [self.head, *self.grid({c: 1 + int(flip[block[c]] + c.real + c.imag) % 2 for c in self.cells}, 0.7)]

    def cave(self) -> list[str]:
        return [self.head, *self.grid(self.views(self.blob(self.n)), 0.7)]

    def country_road(self) -> list[str]:
        room = {c: place // 3 for place, c in enumerate(self.loop())}
        return [self.head, *self.grid({}), *self.grid(dict.fromkeys(self.cells, "@") | room)]

    def fillomino(self) -> list[str]:
        size = {c: ("2288888888", "1333666666")[int(c.real) % 2][int(c.imag) % 10] for c in self.cells}
        return [self.head, *self.grid(size, 0.6)]

    def galaxies(self) -> list[str]:
        centres = [(cells[0] + cells[-1]) / 2 for cells in self.rectangles()]
        dots = {complex(c.real // 1, c.imag // 1): int(c.real % 1 * 4 + c.imag % 1 * 2) for c in centres}
        return [self.head, *self.grid(dots)]

    def hashi(self) -> list[str]:
        islands, join = Counter[Cell](), self.joiner()
        for span in self.shuffled(c for c in self.cells if (c.real + c.imag) % 2):
            a, b = (span + N, span + S) if span.real % 2 else (span + W, span + E)
            if b in self.board and join(a, b):
                islands.update([a, b] * self.rng.randint(1, 2))
        return [self.head, *self.grid(islands)]

    def heyawake(self) -> list[str]:
        room = self.blocks(3, 3)
        clues = dict.fromkeys(room.values(), 0) | Counter(room[c] for c in self.spots)
        return [self.head, *self.grid(clues), *self.grid(room)]

    def hitori(self) -> list[str]:
        digit = self.digits()
        copies = {c: digit[self.rng.choice(self.rows[int(c.real)])] for c in self.spots}
        return [self.head, *self.grid(digit | copies)]

    def jigsaw_sudoku(self) -> list[str]:
        return [*self.sudoku(), *self.grid(self.blocks(*self.box()))]

    def kakuro(self) -> list[str]:
        white = {c for c in self.cells if c.real % 3 and c.imag % 3}
        digit: dict[Cell, int] = {}
        for c in (c for c in self.cells if c in white):
            digit[c] = self.rng.choice([k for k in range(1, 10) if k not in (digit.get(c + N), digit.get(c + W))])
        sums = {c: [sum(digit[d] for d in self.ray(c, step, white)) or "" for step in (S, E)] for c in self.cells}
        clues = {c: f"{down},{across}" for c, (down, across) in sums.items() if down or across}
        return [self.head, *self.grid(clues | dict.fromkeys(white, "0"))]

    def kenken(self) -> list[str]:
        return self.cages("+")

    def killer_sudoku(self) -> list[str]:
        return self.cages("")

    def kuromasu(self) -> list[str]:
        return [self.head, *self.grid(self.views(self.board - self.spots), 0.5)]

    def lits(self) -> list[str]:
        shapes = {"L": (0, 1, 2, 2 + E), "I": (0, 1, 2, 3), "T": (0, 1, 2, 1 + E), "S": (0, 1, 1 + E, 2 + E)}
        kind: dict[Cell, str] = {}
        room: dict[Cell, int] = {}
        queue = [complex(self.n // 2, self.n // 2)]
        for c in (c for c in queue for _ in range(12) if c not in kind):
            letter, turn = self.rng.choice("LITS"), self.rng.choice(STEPS)
            piece = {c + step * turn for step in shapes[letter]}
            near = [d + step for d in piece for step in STEPS]
            blocks = ([d, d + a, d + b, d + a + b] for d in piece for a in (N, S) for b in (E, W))
            is_free = piece <= self.board and not any(d in kind for d in piece) and letter not in map(kind.get, near)
            if is_free and not any(all(d in piece or d in kind for d in block) for block in blocks):
                room |= dict.fromkeys(piece, len(room))
                kind |= dict.fromkeys(piece, letter)
                queue += near
        return [self.head, *self.rooms(room)]

    def masyu(self) -> list[str]:
        path = self.loop()
        turns = [path[i - 2] + path[i] != 2 * path[i - 1] for i in range(len(path))]
        pearls = {}
        for i in range(len(path)):
            before, own, after = turns[i - 2], turns[i - 1], turns[i]
            if own != (before or after):
                pearls[path[i - 2]] = "b" if own else "w"
        return [self.head, *self.grid(pearls)]

    def minesweeper(self) -> list[str]:
        mines = {c for c in self.cells if self.rng.random() < 0.25}
        counts = {c: sum(c + step in mines for step in RING) for c in self.board - mines}
        return [f"{self.head} {len(mines)}", *self.grid(counts, 0.8)]

    def nonogram(self) -> list[str]:
        shaded = {c for c in self.cells if self.rng.random() < 0.8}
        runs = ([len(list(run)) for on, run in groupby(line, shaded.__contains__) if on] for line in self.cols + self.rows)
        return [self.head, *(" ".join(map(str, lengths or [0])) for lengths in runs)]

    def norinori(self) -> list[str]:
        dominoes = self.scatter(lambda: [0, self.rng.choice((E, S))], STEPS)
        return [self.head, *self.rooms({c: k for k, domino in enumerate(dominoes) for c in domino})]

    def numberlink(self) -> list[str]:
        paths = [row[start : start + 5] for row in self.rows for start in range(0, self.n, 5)]
        return [self.head, *self.grid({c: k for k, path in enumerate(paths, 1) for c in (path[0], path[-1])})]

    def nurikabe(self) -> list[str]:
        sizes = {c: self.rng.choice((1, 3)) for c in self.cells if c.real % 2 and c.imag % 4 == 1 and c + 2j in self.board}
        islands = dict.fromkeys((c for c in self.cells if c.real % 2 and c.imag % 2), 1) | sizes
        return [self.head, *self.grid({c: size for c, size in islands.items() if sizes.get(c - 2j) != 3})]

    def shikaku(self) -> list[str]:
        return [self.head, *self.grid({self.rng.choice(cells): len(cells) for cells in self.rectangles()})]

    def skyscrapers(self) -> list[str]:
        digit = self.digits()

        def seen(line: list[Cell]) -> str:
            return str(len({max(digit[c] for c in line[: k + 1]) for k in range(self.n)}))

        sides = (" ".join(seen(line[::way]) for line in lines) for lines in (self.cols, self.rows) for way in (1, -1))
        return [f"{self.head} {self.n}", *sides, *self.grid(digit, 0.85)]

    def slant(self) -> list[str]:
        ends, join = Counter[Cell](), self.joiner()
        for c in self.shuffled(self.cells):
            ends.update(next(pair for pair in self.rng.sample([(c, c + S + E), (c + S, c + E)], 2) if join(*pair)))
        return [self.head, *self.grid(ends, 0.8, extra=1)]

    def slitherlink(self) -> list[str]:
        inside = self.blob(self.n)
        fences = {c: sum((c in inside) != (c + step in inside) for step in STEPS) for c in self.cells}
        return [self.head, *self.grid(fences, 0.8)]

    def star_battle(self) -> list[str]:
        cols = [*range(1, self.n, 2), *range(0, self.n, 2)]
        return [f"{self.head} 1", *self.rooms({complex(row, col): row for row, col in enumerate(cols)})]

    def sudoku(self) -> list[str]:
        return [self.head, *self.grid(self.digits(), 0.75)]

    def suguru(self) -> list[str]:
        digit = {c: int(1 + c.real % 2 * 2 + c.imag % 2) for c in self.cells}
        return [self.head, *self.grid(digit, 0.2), *self.grid(self.blocks(2, 2))]

    def tents(self) -> list[str]:
        tent: dict[Cell, Cell] = {}
        tree: dict[Cell, str] = {}
        for (c,) in self.scatter(lambda: [0], RING):
            if (own := c + self.rng.choice(STEPS)) in self.board and own not in tree:
                tent[c], tree[own] = own, "x"
        return [self.head, *self.margins(tent), *self.grid(tree)]

    def yajilin(self) -> list[str]:
        return [self.head, *self.grid({c: "0" + self.rng.choice("nsew") for c in self.board - set(self.loop())})]

    def yin_yang(self) -> list[str]:
        black = {c for c in self.cells if c.imag == 0 or (c.real % 2 == 0 and c.imag < self.n - 1)}
        return [self.head, *self.grid({c: "b" if c in black else "w" for c in self.cells}, 0.6)]


GENRES = """akari battleships binairo cave country-road fillomino galaxies hashi heyawake hitori jigsaw-sudoku kakuro kenken
killer-sudoku kuromasu lits masyu minesweeper nonogram norinori numberlink nurikabe shikaku skyscrapers slant slitherlink
star-battle sudoku suguru tents yajilin yin-yang""".split()


def board(genre: str, size: int) -> str:
    return "\n".join(getattr(Boards(size), genre.replace("-", "_"))()) + "\n"


if __name__ == "__main__":
    print(board(sys.argv[1], int(sys.argv[2])), end="")
