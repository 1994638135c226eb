"""Small graphs: evolve many layouts on a coarse grid at once, and keep the clearest."""

from itertools import combinations

import numpy as np

from cdviz.drawing.layout import faults
from cdviz.drawing.layout.geometry import GAP, Array, Piece, collide
from cdviz.drawing.layout.stress import sketches
from cdviz.drawing.layout.textbook import polygon

MOST_NODES = 14
_POPULATION = 64


def small_layout(piece: Piece) -> Array:
    """The best layout found on the grid, unless a polygon is clearer."""
    n, rng = len(piece), np.random.RandomState(0)
    typical = float(np.sort(piece.widths)[-2:].mean())
    step = complex(max(52, (typical + GAP + 4) / 2), piece.height + GAP + 10)
    columns = int(np.clip((570 - typical) // step.real + 1, 7, 11))
    rows = 5 if n <= 12 else 6
    judge = _Judge(piece, complex(2 * step.real, step.imag * 1.1))

    def on_page(cells: Array) -> Array:
        return (cells.real * step.real + 1j * step.imag * cells.imag).astype(np.complex64)

    cells = _snapped(sketches(piece, _POPULATION // 2, 6, rng), columns, rows)
    cells = np.concatenate([cells, columns - 1 - cells.conj()], axis=1)
    costs = judge(on_page(cells))
    rounds = min(7 * n, 70)
    for done in range(rounds):
        tried = _mutated(cells, piece, columns, rows, rng)
        new = judge(on_page(tried))
        better = new < costs + 0.25 * (1 - done / rounds) * rng.exponential(size=_POPULATION)
        cells, costs = np.where(better, tried, cells), np.where(better, new, costs)
        if done % 5 == 4:
            keep = np.tile(np.argsort(costs, kind="stable")[: _POPULATION // 2], 2)
            cells, costs = cells[:, keep], costs[keep]
    best = on_page(cells[:, costs.argmin()]).astype(complex)
    # Of two mirror images, take the one that reads from left to right.
    mirrors = np.stack([best, -best.conj()], axis=1)
    order = np.arange(n) - (n - 1) / 2
    best = mirrors[:, (judge(mirrors) - 1e-5 * (order @ mirrors.real)).argmin()]
    ring = polygon(piece, np.argsort(np.angle(best - best.mean()), kind="stable").tolist())
    options = np.stack([best, ring], axis=1)
    return np.asarray(options[:, judge(options).argmin()])


class _Judge:
    """The cost of each column of a nodes × layouts array."""

    def __init__(self, piece: Piece, unit: complex) -> None:
        self.piece, self.unit = piece, unit
        self.widths = piece.widths.astype(np.float32)[:, None]
        self.flow = piece.flow.astype(np.float32)[:, None]
        self.pairs = np.triu_indices(len(piece), 1)
        self.needed = (self.widths[self.pairs[0]] + self.widths[self.pairs[1]]) / 2 + GAP - 2
        self.apart = np.minimum(piece.distances[self.pairs], 3).astype(np.float32)[:, None]
        ends = np.concatenate([piece.a, piece.b])
        forks = [combinations(np.flatnonzero(ends == v).tolist(), 2) for v in range(len(piece))]
        self.forks = np.array([pair for pairs in forks for pair in pairs]).T

    def __call__(self, places: Array) -> Array:
        piece = self.piece
        starts = places[piece.a]
        offsets = places[piece.b] - starts
        along, length = faults.direction(offsets)
        local = (places - starts[:, None]) * along.conj()[:, None]
        cost = faults.edge_cost(offsets, self.flow, self.unit).sum(axis=0)
        blocked = faults.blocking_cost(
            local, along[:, None], length[:, None], self.widths, piece.height
        )
        cost += blocked.sum(axis=(0, 1))
        side = (local.imag > 0.5).view(np.int8) - (local.imag < -0.5).view(np.int8)
        straddles = side[:, piece.a] * side[:, piece.b] < 0
        crossings = (straddles & straddles.transpose(1, 0, 2)).sum(axis=0, dtype=np.uint8)
        cost += crossings.sum(axis=0) / 2
        rays = np.concatenate([along, -along])
        cost += faults.narrow_cost(rays[self.forks[0]], rays[self.forks[1]]).sum(axis=0)
        gaps = places[self.pairs[0]] - places[self.pairs[1]]
        cost += faults.OVERLAP * collide(gaps, self.needed, piece.height + 20).sum(axis=0)
        # Nodes that are far apart in the graph should not huddle, which also favours symmetry.
        spans = np.hypot(gaps.real / self.unit.real, gaps.imag / self.unit.imag)
        cost += (np.maximum(0, 1 - spans / self.apart) ** 2).sum(axis=0) * (4 / len(piece))
        return np.asarray(cost + 0.0012 * np.ptp(places.imag, axis=0))


def _snapped(places: Array, columns: int, rows: int) -> Array:
    """Move each node to the nearest cell with free cells on both sides."""
    grid = (np.arange(columns) + 1j * np.arange(rows)[:, None]).reshape(-1, 1)
    across = np.minimum(2.4, (columns - 1) / (np.ptp(places.real, axis=0) + 1e-6))
    down = np.minimum(1.3, (rows - 1) / (np.ptp(places.imag, axis=0) + 1e-6))
    middles = [(part.max(axis=0) + part.min(axis=0)) / 2 for part in (places.real, places.imag)]
    wanted = (places.real - middles[0]) * across + 1j * (places.imag - middles[1]) * down
    wanted += complex(columns - 1, rows - 1) / 2
    cells = np.zeros(places.shape, np.complex64)
    taken = np.zeros((len(grid), places.shape[1]))
    for node, wish in enumerate(wanted):
        misses = grid - wish
        cells[node] = grid[(misses.real**2 + 4 * misses.imag**2 + taken).argmin(axis=0), 0]
        taken += 1e3 * ((grid.imag == cells[node].imag) & (np.abs(grid - cells[node]) < 1.5))
    return cells


def _mutated(
    cells: Array, piece: Piece, columns: int, rows: int, rng: np.random.RandomState
) -> Array:
    """In each layout, move one node near to itself or a neighbour. A node in the way swaps."""
    count = cells.shape[1]
    each = np.arange(count)
    draws = rng.rand(4, count)
    ends = np.concatenate([piece.a, piece.b])
    pick = (draws[0] * len(ends)).astype(int)
    nudge = draws[1] < 0.55
    node = np.where(nudge, (draws[0] * len(piece)).astype(int), ends[pick])
    old = cells[node, each]
    anchor = np.where(nudge, old, cells[ends[pick - len(piece.a)], each])
    x = np.clip(anchor.real + np.floor(draws[2] * 5) - 2, 0, columns - 1)
    y = np.clip(anchor.imag + np.floor(draws[3] * 3) - 1, 0, rows - 1)
    in_the_way = (cells.imag == y) & (np.abs(cells.real - x) < 1.5)
    in_the_way[node, each] = False
    other = in_the_way.argmax(axis=0)
    swap = in_the_way[other, each]
    moved = cells.copy()
    moved[other[swap], each[swap]] = old[swap]
    moved[node, each] = np.where(swap, cells[other, each], x + 1j * y)
    return moved
