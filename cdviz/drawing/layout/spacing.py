"""Keep nodes, and whole pieces of a graph, apart."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cdviz.drawing.layout.geometry import (
    GAP,
    Array,
    Point,
    as_complex,
    as_points,
    collide,
    frame_for,
)

_SKYLINE_STEP = 4
_PIECE_GAP = 48


def untangle(sizes: Sequence[Point], positions: Sequence[Point]) -> tuple[Point, ...]:
    """Scale positions in any unit to pixels, and move apart the nodes that still overlap.

    The cost is O(nodes²).

    >>> untangle([(34, 34)] * 2, [(0, 0), (0.001, 0)])
    ((0.0, 0.0), (95.0, 0.0))
    """
    if not len(sizes):
        return ()
    widths, heights = np.array(sizes, float).T
    xy = np.nan_to_num(np.array(positions, float), posinf=0, neginf=0)
    xy /= np.abs(xy).max() or 1
    xy -= xy.min(axis=0)
    places = as_complex((xy / (xy.max() or 1)).tolist())
    offsets = places[:, None] - places
    room = np.maximum(
        np.abs(offsets.real) / ((widths[:, None] + widths) / 2 + GAP),
        np.abs(offsets.imag) / (heights.max() + GAP),
    )
    # A few nodes that nearly coincide must not blow the whole picture up.
    largest = 1.2 * frame_for(len(sizes)).real * math.sqrt((widths.mean() + GAP) / (34 + GAP))
    tightest = room[room > 1e-9].min(initial=1)
    places *= min(1.25 / tightest, largest)
    moved = separate(places, widths, heights.max(), range(len(sizes)), complex(20, 19))
    return as_points(moved)


def separate(
    wanted: Array,
    widths: Array,
    height: float,
    order: Iterable[int],
    step: complex,
    corner: complex = 0j,
) -> Array:
    """Put each node in turn at the nearest free point that is a whole number of steps away.

    With ``corner``, points in the box from 0 to there are preferred.
    """
    places = np.full(len(wanted), complex(1e12, 0))
    for node in order:
        needed = (widths + widths[node]) / 2 + GAP - 1
        reach = 0.0
        while True:
            spots = wanted[node] + lattice(step, int(reach / step.real), int(reach / step.imag))
            if corner and reach < 500:
                spots = spots[within(spots, corner)]
            near = collide(places - wanted[node], needed + reach, height + GAP + reach)
            blocked = collide(spots[:, None] - places[near], needed[near], height + GAP - 1)
            free = spots[~blocked.any(axis=1)]
            if len(free):
                places[node] = free[np.abs(free - wanted[node]).argmin()]
                break
            reach = 1.6 * reach or 160
    return places


def within(spots: Array, corner: complex) -> Array:
    """Which points lie in the box from 0 to ``corner``."""
    return collide(spots - corner / 2, corner.real / 2 + 1, corner.imag / 2 + 1)


def lattice(step: complex, columns: int, rows: int) -> Array:
    """The points that are at most so many columns and rows from 0."""
    across = np.arange(-columns, columns + 1) * step.real
    return (across + 1j * step.imag * np.arange(-rows, rows + 1)[:, None]).ravel()


def pack(sizes: Sequence[complex]) -> list[complex]:
    """Top left corners for boxes, in the given order, that fill a landscape frame."""
    if len(sizes) == 1:
        return [0j]
    padded = [size + complex(_PIECE_GAP, _PIECE_GAP) for size in sizes]
    widest = max(size.real for size in padded)
    ideal = math.sqrt(1.5 * sum(size.real * size.imag for size in padded))
    frame = frame_for(1)

    def bulk(corners: list[complex]) -> float:
        ends = np.add(corners, sizes)
        # Anything narrower than half the frame is as good as any other, so a few nodes form a row.
        across = max(0.6, ends.real.max() / frame.real)
        down = ends.imag.max() / frame.imag
        return float(max(across, down) + 0.3 * min(across, down))

    widths = {max(widest, ideal * factor) for factor in (0.8, 1, 1.15, 1.3, 1.6, 2.2)}
    return min((_drop(padded, width) for width in sorted(widths)), key=bulk)


def _drop(sizes: Sequence[complex], width: float) -> list[complex]:
    """Slide each box to the top, where it gets farthest."""
    skyline = np.zeros(math.ceil(width / _SKYLINE_STEP))
    corners = []
    for size in sizes:
        span = math.ceil(size.real / _SKYLINE_STEP)
        tops = sliding_window_view(skyline, span).max(axis=1)
        left = int(tops.argmin())
        corners.append(complex(left * _SKYLINE_STEP, tops[left]))
        skyline[left : left + span] = tops[left] + size.imag
    return corners
