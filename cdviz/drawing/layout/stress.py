"""Rough layouts in which distance on the page follows distance in the graph."""

import numpy as np

from cdviz.drawing.layout.geometry import Array, Piece


def sketches(piece: Piece, count: int, rounds: int, rng: np.random.RandomState) -> Array:
    """Nodes × ``count`` places, by stress majorization from random starts, with edges of length 1.

    See Gansner, Koren and North (2004), "Graph drawing by stress majorization". Each sketch is
    turned so that its arrows point down, or lies flat if it has none.
    """
    n = len(piece)
    wanted = piece.distances.astype(np.float32)[:, :, None]
    places = (rng.randn(n, count) + 1j * rng.randn(n, count)).astype(np.complex64)
    # Equal weights find the overall shape, and then local weights even out the edges.
    for weights in (np.sign(wanted), np.sign(wanted) / np.maximum(wanted, 1) ** 2):
        weights = weights / weights.sum(axis=1, keepdims=True)
        for _ in range(rounds):
            offsets = places[:, None] - places
            pull = weights * (wanted / (np.abs(offsets) + np.float32(1e-4)) - 1)
            places = places + np.float32(0.9) * (offsets * pull).sum(axis=1)
    places -= places.mean(axis=0)
    drift = ((places[piece.b] - places[piece.a]) * piece.flow[:, None]).sum(axis=0)
    axis = (
        np.angle(drift) - np.pi / 2 if piece.flow.any() else np.angle((places**2).sum(axis=0)) / 2
    )
    return np.asarray(places * np.exp(-1j * axis))
