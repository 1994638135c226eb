"""What makes a drawing hard to read, priced in edge crossings. Every function broadcasts."""

import numpy as np

from cdviz.drawing.layout.geometry import Array

OVERLAP = 1000


def edge_cost(offset: Array, flow: Array, unit: complex) -> Array:
    """An edge should be about one ``unit`` long, and an arrow should point down, or else right."""
    squared = (offset.real / unit.real) ** 2 + (offset.imag / unit.imag) ** 2
    down = offset.imag * flow
    level = (np.abs(down) < 1) * np.abs(flow)
    against = 1.3 * (down < -1) + level * (0.22 + 0.25 * (offset.real * flow < 0))
    return np.asarray(0.3 * np.sqrt(squared) + 0.07 * squared + against)


def blocking_cost(local: Array, along: Array, length: Array, width: Array, height: float) -> Array:
    """The cost of a node near an edge that runs in the direction ``along``.

    ``local`` is the node's centre where the edge runs from 0 to ``length`` on the x axis.
    """
    reach = np.abs(along.imag) * ((width - height) / 2) + (height / 2 + 16)
    depth = np.clip(reach - np.abs(local.imag), 0, 14)
    return np.asarray(depth * ((local.real > 1) & (local.real < length - 1)) * np.float32(0.2))


def narrow_cost(first: Array, second: Array) -> Array:
    """The cost of two edges that leave a node in these directions: nothing above 25 degrees."""
    return np.asarray(12 * np.maximum(0, (first * second.conj()).real - 0.906))


def direction(offset: Array) -> tuple[Array, Array]:
    """Unit vectors and lengths."""
    length = np.abs(offset) + np.float32(1e-3)
    return offset * (1 / length), length
