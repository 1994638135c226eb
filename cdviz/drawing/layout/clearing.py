"""Make way for the edges that `route` cannot keep off the nodes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cdviz.drawing.layout.faults import direction
from cdviz.drawing.layout.geometry import (
    TIGHT_GAP,
    Array,
    Pair,
    Point,
    as_complex,
    as_points,
    collide,
)
from cdviz.drawing.layout.routing import route
from cdviz.drawing.layout.spacing import lattice

_MOST_HITS_NUDGED = 10
_STRETCHES = (1, 1.06, 1.12, 1.2, 1.3, 1.45, 1.7)
# The work is counted and not timed, so that the result is the same on every machine.
_EDGES_ROUTED_PER_STRETCH = 1500
_NUDGES = sorted(lattice(complex(14, 10), 2, 2).tolist(), key=abs)[1:]
_CORNER_RADIUS = 8
_LEAST_GAP = 1
_END_ROOM = np.array([1, 12])[:, None, None]
"""A curve stops this far from a node, without and with an arrowhead."""


class _Drawing(NamedTuple):
    places: Array
    bends: Mapping[Pair, float]
    hits: list[tuple[int, int, int]]
    """A node, and the ends of an edge that passes through it."""


def make_way(
    sizes: Sequence[Point], places: Array, pairs: Collection[Pair]
) -> tuple[Array, Mapping[Pair, float]]:
    """Places and bends, after nudging the nodes at each such edge or stretching the picture.

    Where a graph is too crowded for both, the drawing with the fewest such edges is kept.
    """
    best = first = _drawn(sizes, places, pairs)
    for stretch in _STRETCHES:
        drawing = first if stretch == 1 else _drawn(sizes, places * stretch, pairs)
        drawing = _improved(sizes, drawing, pairs)
        if len(drawing.hits) < len(best.hits):
            best = drawing
        if not best.hits:
            break
    return best.places, best.bends


def _improved(sizes: Sequence[Point], drawing: _Drawing, pairs: Collection[Pair]) -> _Drawing:
    """Keep each nudge that leaves fewer hits, until one hit resists or the work is spent."""
    work = _EDGES_ROUTED_PER_STRETCH
    while 0 < len(drawing.hits) <= _MOST_HITS_NUDGED:
        for places in _nudged(sizes, drawing.places, drawing.hits[0]):
            if _drawn(sizes, places, [drawing.hits[0][1:]]).hits:
                continue
            if (work := work - len(pairs)) < 0:
                return drawing
            if len((tried := _drawn(sizes, places, pairs)).hits) < len(drawing.hits):
                drawing = tried
                break
        else:
            break
    return drawing


def _nudged(sizes: Sequence[Point], places: Array, nodes: Sequence[int]) -> Iterator[Array]:
    """The places with one of ``nodes`` moved a little, to where it crowds no other."""
    widths, heights = np.array(sizes, float).T
    for nudge in _NUDGES:
        for node in nodes:
            tried = places.copy()
            tried[node] += nudge
            needed = (widths + widths[node]) / 2 + TIGHT_GAP - 1
            if collide(tried - tried[node], needed, heights + TIGHT_GAP - 1).sum() == 1:
                yield tried


def _drawn(sizes: Sequence[Point], places: Array, pairs: Collection[Pair]) -> _Drawing:
    bends = route(sizes, as_points(places), pairs)
    return _Drawing(places, bends, _hits(as_complex(sizes) / 2, places, pairs, bends))


def _hits(
    halves: Array, places: Array, pairs: Collection[Pair], bends: Mapping[Pair, float]
) -> list[tuple[int, int, int]]:
    """Follow each edge from outline to outline, as it is drawn, which `route` only estimates."""
    ends = np.array(list(pairs), int).reshape(-1, 2).T
    along, length = direction(places[ends[1]] - places[ends[0]])
    bend = np.array([bends.get(pair, 0) for pair in pairs])
    control = places[ends].mean(axis=0) + 1j * along * bend
    heading, half = direction(control - places[ends])[0], halves[ends]
    if (halves.real == halves.imag).all():
        radius = reach = halves.imag.max()
    else:  # one long name puts every name in a box
        radius = _CORNER_RADIUS
        reach = 1 / np.maximum(abs(heading.real) / half.real, abs(heading.imag) / half.imag)
    start, stop = (places[ends] + heading * (reach + _END_ROOM)).swapaxes(0, 1)

    # Only the nodes in a band around an edge are worth a close look.
    local = (places - places[ends].mean(axis=0)[:, None]) * along.conj()[:, None]
    near = collide(
        local, length[:, None] / 2 + halves.real, 0.7 * abs(bend[:, None]) + 1.3 * abs(halves)
    )
    near[np.arange(len(pairs)), ends] = False
    edge, node = np.nonzero(near)
    t = np.linspace(0, 1, 80)[:, None, None]
    curves = np.concatenate((1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * stop)
    offsets, cores = curves[:, edge] - places[node], (halves - radius * (1 + 1j))[node]
    across = np.maximum(0, abs(offsets.real) - cores.real)
    down = np.maximum(0, abs(offsets.imag) - cores.imag)
    touched = (across**2 + down**2 < (radius + _LEAST_GAP) ** 2).any(axis=0)
    return [(v, a, b) for v, a, b in np.vstack([node, ends[:, edge]]).T[touched].tolist()]
