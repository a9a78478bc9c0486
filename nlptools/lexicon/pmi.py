"""Word vectors from counting: a word's association with its left and right neighbours.

Skip-gram approaches a factorization of such a matrix (Levy and Goldberg 2014), so these vectors
are a start that saves it passes over the text.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nlptools.core.extras import require
from nlptools.core.vectors import Vector
from nlptools.lexicon.corpus import Corpus
from nlptools.lexicon.word_vectors import unit_length

sparse = require("scipy.sparse", extra="vectors")

FREQUENT = 20_000  # words whose counts are sure enough to be contexts, and to set the axes
SMOOTHING = 0.75  # damps the high association that a rare context has by chance
ITERATIONS = 4


def pmi_vectors(corpus: Corpus, dimensions: int, seed: int) -> Vector:
    """A vector of length 1 for each word."""
    firsts, seconds, counts = corpus.bigrams
    n_words = len(corpus.words)
    contexts = np.append(np.arange(min(n_words, FREQUENT)), corpus.boundary)
    sides = [_positive_pmi(firsts, seconds, counts), _positive_pmi(seconds, firsts, counts)]
    matrix = sparse.hstack([side[:n_words, contexts] for side in sides], format="csr")

    # Subspace iteration finds the axes along which the frequent words differ most.
    frequent = matrix[:FREQUENT]
    axes = np.random.default_rng(seed).standard_normal((matrix.shape[1], dimensions), np.float32)
    for _ in range(ITERATIONS):
        axes, variances, _ = np.linalg.svd(frequent.T @ (frequent @ axes), full_matrices=False)
    # Damp the first axes, which would drown the rest.
    vectors = unit_length(matrix @ axes / (1 + variances) ** 0.25)
    vectors -= vectors[:FREQUENT].mean(axis=0)
    return np.pad(unit_length(vectors), [(0, 0), (0, dimensions - axes.shape[1])])


def _positive_pmi(
    words: NDArray[np.intc], contexts: NDArray[np.intc], counts: NDArray[np.intc]
) -> Any:
    """Pointwise mutual information, where it is above zero."""
    word_counts, weights = np.bincount(words, counts), np.bincount(contexts, counts) ** SMOOTHING
    expected = word_counts[words] * weights[contexts] / weights.sum()
    information = np.log(counts / expected).clip(min=0).astype(np.float32)
    return sparse.csr_array((information, (words, contexts)))
