"""What the layout methods share. A point is the complex number x + yi."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Pair: TypeAlias = tuple[int, int]
Point: TypeAlias = tuple[float, float]

GAP = 42
"""The room between two nodes that an edge with its marks needs."""
TIGHT_GAP = 30
"""The least such room, for a picture that would otherwise be too large to read."""


@dataclass(frozen=True)
class Piece:
    """A connected graph. ``flow`` is 1 for an edge a -> b, -1 for a <- b, and otherwise 0."""

    widths: Array
    height: float
    a: Array
    b: Array
    flow: Array

    def __len__(self) -> int:
        return len(self.widths)

    @cached_property
    def neighbours(self) -> list[dict[int, int]]:
        """For each node, the flow from it to each neighbour."""
        found: list[dict[int, int]] = [{} for _ in self.widths]
        for a, b, flow in zip(self.a.tolist(), self.b.tolist(), self.flow.tolist(), strict=True):
            found[a][b], found[b][a] = flow, -flow
        return found

    @cached_property
    def distances(self) -> Array:
        """The number of edges between each two nodes."""
        steps = np.full((len(self), len(self)), len(self), np.int16)
        steps[self.a, self.b] = steps[self.b, self.a] = 1
        np.fill_diagonal(steps, 0)
        for via in range(len(self)):
            np.minimum(steps, steps[:, via, None] + steps[via], out=steps)
        return steps

    def extent(self, places: Array) -> tuple[complex, complex]:
        """The top left corner and the size of the box around the nodes."""
        half = self.widths / 2
        low = complex((places.real - half).min(), places.imag.min() - self.height / 2)
        high = complex((places.real + half).max(), places.imag.max() + self.height / 2)
        return low, high - low


def frame_for(nodes: int) -> complex:
    """The size of a comfortable picture of so many nodes."""
    return complex(560, 380) * float(max(1, nodes / 13) ** 0.5)


def as_complex(points: Sequence[Point]) -> Array:
    return np.array([complex(x, y) for x, y in points], complex)


def as_points(places: Array) -> tuple[Point, ...]:
    return tuple((round(z.real, 1), round(z.imag, 1)) for z in places.tolist())


def collide(offset: Array, width: Array | float, height: Array | float) -> Array:
    """Whether two centres that are ``offset`` apart are too near both across and down."""
    return np.asarray((np.abs(offset.real) < width) & (np.abs(offset.imag) < height))
