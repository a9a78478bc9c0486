"""Word vectors for anything made of words."""

from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]


class HasVector(Protocol):
    @property
    def vector(self) -> Vector | None: ...


def mean_vector(model: Any, words: Iterable[str]) -> Vector | None:
    """The mean of the words' vectors, or None if the model has no lexicon."""
    if model is None or model.lexicon is None:
        return None
    return model.lexicon.mean_vector(words)


def similarity(first: HasVector, second: HasVector) -> float:
    """The cosine of two vectors: 0 if either is zero, as that of an unknown word is."""
    a, b = first.vector, second.vector
    if a is None or b is None:
        raise ValueError("similarity needs word vectors: annotate with a model that has a lexicon")
    norms = float(np.linalg.norm(a) * np.linalg.norm(b))
    return min(1.0, max(-1.0, float(a @ b) / norms)) if norms else 0.0
