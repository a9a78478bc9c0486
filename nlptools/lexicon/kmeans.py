"""Spherical k-means: classes of vectors that point the same way."""

import numpy as np
from numpy.typing import NDArray

from nlptools.core.vectors import Vector
from nlptools.lexicon.word_vectors import unit_length

ITERATIONS = 20
SLICE = 4096  # vectors whose cosines are held at one time


def fit_centres(vectors: Vector, n_classes: int, seed: int) -> Vector:
    """The centres of at most `n_classes` classes of vectors of length 1."""
    centres = np.random.default_rng(seed).permutation(vectors)[:n_classes]
    for _ in range(ITERATIONS):
        sums = 1e-6 * centres  # the centre of an empty class stays where it is
        np.add.at(sums, nearest_centres(vectors, centres), vectors)
        centres = unit_length(sums)
    return centres


def nearest_centres(vectors: Vector, centres: Vector) -> NDArray[np.intp]:
    starts = range(0, len(vectors), SLICE)
    return np.concatenate([(vectors[i : i + SLICE] @ centres.T).argmax(axis=1) for i in starts])
