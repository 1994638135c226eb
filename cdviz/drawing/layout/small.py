"""Small graphs: evolve many layouts on a coarse grid at once, and keep the clearest."""

import numpy as np

from cdviz.drawing.layout.faults import Judge
from cdviz.drawing.layout.geometry import GAP, Array, Piece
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
    judge = Judge(piece, complex(2 * step.real, step.imag * 1.1))

    def on_page(cells: Array) -> Array:
        return np.asarray(cells.real * step.real + 1j * step.imag * cells.imag, np.complex64)

    cells = _snapped(sketches(piece, _POPULATION // 2, 6, rng), columns, rows)
    cells = np.concatenate([cells, columns - 1 - cells.conj()], axis=1)
    costs = judge(on_page(cells))
    rounds = min(10 * n, 80)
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


def _snapped(places: Array, columns: int, rows: int) -> Array:
    """Move each node to the nearest cell with free cells on both sides."""
    grid = (np.arange(columns) + 1j * np.arange(rows)[:, None]).reshape(-1, 1)
    across = np.minimum(
        np.linspace(1.7, 2.8, places.shape[1]), (columns - 1) / (np.ptp(places.real, axis=0) + 1e-6)
    )
    down = np.minimum(
        np.linspace(0.9, 1.5, places.shape[1]), (rows - 1) / (np.ptp(places.imag, axis=0) + 1e-6)
    )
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
