"""What makes a drawing hard to read, priced in edge crossings."""

from itertools import combinations

import numpy as np

from cdviz.drawing.layout.geometry import GAP, Array, Piece, collide

_OVERLAP = 1000


class Judge:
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
        along, length = direction(offsets)
        local = (places - starts[:, None]) * along.conj()[:, None]
        cost = edge_cost(offsets, self.flow, self.unit).sum(axis=0)
        blocked = blocking_cost(local, along[:, None], length[:, None], self.widths, piece.height)
        cost += blocked.sum(axis=(0, 1))
        side = (local.imag > 0.5).view(np.int8) - (local.imag < -0.5).view(np.int8)
        straddles = side[:, piece.a] * side[:, piece.b] < 0
        crossings = (straddles & straddles.transpose(1, 0, 2)).sum(axis=0, dtype=np.int16)
        cost += crossings.sum(axis=0) / 2
        rays = np.concatenate([along, -along])
        cost += narrow_cost(rays[self.forks[0]], rays[self.forks[1]]).sum(axis=0)
        gaps = places[self.pairs[0]] - places[self.pairs[1]]
        cost += _OVERLAP * collide(gaps, self.needed, piece.height + 20).sum(axis=0)
        # Nodes that are far apart in the graph should not huddle, which also favours symmetry.
        spans = np.hypot(gaps.real / self.unit.real, gaps.imag / self.unit.imag)
        cost += (np.maximum(0, 1 - spans / self.apart) ** 2).sum(axis=0) * (2.5 / len(piece))
        return np.asarray(cost + 0.002 * np.ptp(places.imag, axis=0))


def edge_cost(offset: Array, flow: Array, unit: complex) -> Array:
    """An edge should be about one ``unit`` long, and an arrow should point down, or else right."""
    squared = (offset.real / unit.real) ** 2 + (offset.imag / unit.imag) ** 2
    down = offset.imag * flow
    level = (np.abs(down) < 1) * np.abs(flow)
    against = 1.5 * (down < -1) + level * (0.15 + 0.4 * (offset.real * flow < 0))
    return np.asarray(0.3 * np.sqrt(squared) + 0.07 * squared + against)


def blocking_cost(local: Array, along: Array, length: Array, width: Array, height: float) -> Array:
    """The cost of a node near an edge that runs in the direction ``along``.

    ``local`` is the node's centre where the edge runs from 0 to ``length`` on the x axis.
    """
    reach = np.abs(along.imag) * ((width - height) / 2) + (height / 2 + 16)
    depth = np.clip(reach - np.abs(local.imag), 0, 14)
    return np.asarray(depth * ((local.real > 1) & (local.real < length - 1)) * np.float32(0.3))


def narrow_cost(first: Array, second: Array) -> Array:
    """The cost of two edges that leave a node in these directions: nothing above 25 degrees."""
    return np.asarray(12 * np.maximum(0, (first * second.conj()).real - 0.906))


def direction(offset: Array) -> tuple[Array, Array]:
    """Unit vectors and lengths."""
    length = np.abs(offset) + np.float32(1e-3)
    return offset * (1 / length), length
