"""Larger graphs: spread a sketch over rows, then move one node at a time to its best place."""

import math

import numpy as np

from cdviz.drawing.layout import faults
from cdviz.drawing.layout.geometry import GAP, TIGHT_GAP, Array, Piece, collide
from cdviz.drawing.layout.spacing import lattice, separate, within
from cdviz.drawing.layout.stress import sketches

_MOST_SWEEPS = 8
_READABLE_AREA = 700_000
"""A larger picture is shrunk so much to fit a window that its labels are hard to read."""
_MOST_NODES_SQUEEZED = 80
"""Past this, a reader has to zoom in anyway."""
_MOST_DENSITY_SQUEEZED = 2.2


def large_layout(piece: Piece) -> Array:
    """Places on rows, in a landscape frame that grows with the nodes and the edges."""
    n, m = len(piece), len(piece.a)
    unit = complex(piece.widths.mean() + GAP + 8, piece.height + GAP)
    # Long names already leave room between rows, so they can be packed more tightly.
    looseness = (1.15 + 75 / unit.real) * min(1.6, max(1, m / n / 1.4) ** 0.5)
    is_too_large = n * unit.real * unit.imag * looseness > _READABLE_AREA
    is_squeezed = is_too_large and n <= _MOST_NODES_SQUEEZED and m <= _MOST_DENSITY_SQUEEZED * n
    gap, aspect = GAP, 1.5
    if is_squeezed:
        gap, aspect, looseness = TIGHT_GAP, 1.25, 0.9 * looseness
        unit -= (GAP - gap) * (1 + 1j)
    step = complex(round(unit.real / 4), unit.imag)
    area = n * unit.real * unit.imag * looseness
    rows = round(math.sqrt(area / aspect) / step.imag)
    columns = round((area / rows / step.imag - unit.real) / step.real)
    corner = complex(columns * step.real, (rows - 1) * step.imag)
    order = sorted(range(n), key=lambda v: -len(piece.neighbours[v]))
    moves = lattice(step, 7, 2).astype(np.complex64)
    moves = moves[np.argsort(np.abs(moves), kind="stable")]
    # The work is counted and not timed, so that the result is the same on every machine.
    budget = 2600 * n + 80_000
    found = []
    for sketch in _best_sketches(piece):
        if is_squeezed:
            places = _shelved(sketch, piece.widths + gap, rows, corner)
        else:
            wanted = np.round(_spread(sketch.real) * columns) * step.real
            wanted = wanted + 1j * step.imag * np.round(_spread(sketch.imag) * (rows - 1))
            places = separate(wanted, piece.widths, piece.height, order, step, corner)
        places = places.astype(np.complex64)
        mover = _Mover(piece, places, unit, corner)
        for _ in range(_MOST_SWEEPS):
            before = places.copy()
            for node in order:
                if mover.work < budget:
                    mover.improve(node, moves)
            if (before == places).all():
                break
        found.append(places)
        budget -= mover.work
        if budget < 0.8 * mover.work:
            break
    if len(found) > 1:
        found = [found[faults.Judge(piece, unit)(np.stack(found, axis=1)).argmin()]]
    return np.asarray(found[0].astype(complex))


def _best_sketches(piece: Piece) -> Array:
    """A few sketches, one in each row, those with fewer crossings and upward arrows first."""
    count = 1 if len(piece.a) > 400 else max(1, min(12, 30_000 // len(piece) ** 2))
    tried = sketches(piece, count, 30, np.random.RandomState(0))
    if count == 1:
        return tried.T
    starts, ends = tried[piece.a], tried[piece.b]
    crossings = _crosses(starts[:, None], ends[:, None], starts, ends, 1e-6).sum(axis=(0, 1)) / 2
    upwards = ((ends - starts).imag * piece.flow[:, None] < 0).sum(axis=0)
    return np.asarray(tried.T[np.argsort(crossings + upwards, kind="stable")])


def _shelved(sketch: Array, widths: Array, rows: int, corner: complex) -> Array:
    """The sketch on rows that are equally full, so that no node has to look for room far away."""
    down = np.argsort(sketch.imag, kind="stable")
    filled = (np.cumsum(widths[down]) - widths[down] / 2) / widths.sum()
    across, places = _spread(sketch.real), np.zeros(len(sketch), complex)
    for row in range(rows):
        nodes = down[(filled * rows).astype(int) == row]
        nodes = nodes[np.argsort(across[nodes], kind="stable")]
        packed = np.cumsum(widths[nodes]) - (widths[nodes] + widths[nodes[:1]]) / 2
        slack = max(0, corner.real - packed.max(initial=0))
        places[nodes] = packed + slack * across[nodes] + 1j * corner.imag * row / (rows - 1)
    return places


def _spread(values: Array) -> Array:
    """Values in the same order from 0 to 1, with their clumps thinned out."""
    ranks = np.argsort(np.argsort(values, kind="stable")) / (len(values) - 1)
    return np.asarray(0.6 * ranks + 0.4 * (values - values.min()) / (np.ptp(values) or 1))


def _crosses(p: Array, q: Array, r: Array, s: Array, slack: float = 1) -> Array:
    """Whether the segments pq and rs cross. Sharing an end is not crossing."""
    first, second = (q - p).conj(), (s - r).conj()
    split = ((r - p) * first).imag * ((s - p) * first).imag < -slack
    shared = (q == r) | (q == s)
    return np.asarray(
        split & ~shared & (((p - r) * second).imag * ((q - r) * second).imag < -slack)
    )


class _Mover:
    """Moves the nodes of ``places`` in place, within the box from 0 to ``corner``."""

    def __init__(self, piece: Piece, places: Array, unit: complex, corner: complex) -> None:
        self.piece, self.places, self.unit, self.corner = piece, places, unit, corner
        self.widths = piece.widths.astype(np.float32)
        self.gap, self.work = unit.imag - piece.height, 0

    def improve(self, node: int, moves: Array) -> None:
        piece, places, widths = self.piece, self.places, self.widths
        others = np.array(list(piece.neighbours[node]))
        flows = np.array(list(piece.neighbours[node].values()), np.float32)
        ends = places[others]
        spots = places[node] + moves
        # The neighbours' middle is tried too, so that a stray node can jump home.
        step = moves[1].real
        home = ends.mean() - places[node]
        home = complex(
            round(home.real / step) * step, round(home.imag / self.unit.imag) * self.unit.imag
        )
        if abs(home) > self.unit.real:
            spots = np.concatenate([spots, spots[:45] + np.complex64(home)])
        inside = within(spots, self.corner)
        inside[0] = True
        spots = spots[inside]
        window = np.concatenate([spots, ends])
        low = complex(window.real.min(), window.imag.min())
        high = complex(window.real.max(), window.imag.max())
        middle, half = (low + high) / 2, (high - low) / 2
        needed = (widths + widths[node]) / 2 + self.gap - 1
        near = collide(places - middle, half.real + needed, half.imag + 1)
        near[node] = False
        nodes = places[near, None]
        spots = spots[~collide(spots - nodes, needed[near, None], piece.height).any(axis=0)]
        if len(spots) < 2:
            return
        starts, stops = places[piece.a], places[piece.b]
        spans = (stops - starts) / 2
        passing = collide(
            starts + spans - middle,
            np.abs(spans.real) + half.real + widths[node],
            np.abs(spans.imag) + half.imag + 1,
        )
        passing &= (piece.a != node) & (piece.b != node)
        starts, stops = starts[passing, None], stops[passing, None]
        self.work += 350 + len(others) * (len(starts) + len(nodes)) * len(spots) // 40

        offsets = ends[:, None] - spots
        along, length = faults.direction(offsets)
        cost = faults.edge_cost(offsets, flows[:, None], self.unit).sum(axis=0)
        local = (nodes[:, None] - spots) * along.conj()
        sizes = widths[near, None, None]
        cost += faults.blocking_cost(local, along, length, sizes, piece.height).sum(axis=(0, 1))
        cost += faults.narrow_cost(along[:, None], along).sum(axis=(0, 1)) / 2
        cost += _crosses(spots, ends[:, None, None], starts, stops).sum(axis=(0, 1))
        along, length = faults.direction(stops - starts)
        local = (spots - starts) * along.conj()
        cost += faults.blocking_cost(local, along, length, widths[node], piece.height).sum(axis=0)
        places[node] = spots[cost.round(3).argmin()]
