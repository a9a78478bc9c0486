"""Training the categorizer's linear model."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from nlptools.classification.calibration import Calibration, Gold
from nlptools.classification.linear import Vectors
from nlptools.classification.vocabulary import Vocabulary
from nlptools.learning.schedule import schedule

Weights = NDArray[np.float32]

RATE = 1.5  # at first; it falls to zero
UPDATE_RATE = 2.0  # for minibatches, whose end is not known
MARGIN = 10.0
DROPOUT = 0.7
PASSES = 30
MAX_FEATURES = 1_000_000
MAX_WEIGHTS = 2**25
MAX_CANDIDATES = 8_000_000  # features that are counted, of which the most frequent stay
MAX_HELD_OUT = 2000


def feature_limit(n_labels: int) -> int:
    return min(MAX_FEATURES, MAX_WEIGHTS // n_labels)


def train(
    texts: list[str], gold: Gold, multi_label: bool, passes: int, seed: int, progress: bool
) -> tuple[Vocabulary, Weights, Calibration]:
    """Train twice: without a fifth of the texts, on which to calibrate, and then on all."""
    held_out = np.zeros(len(texts), bool)
    held_out[np.random.default_rng(seed).permutation(len(texts))[4::5][:MAX_HELD_OUT]] = True
    calibration = Calibration(multi_label)

    def fit(chosen: NDArray[np.bool_], title: str) -> tuple[Vocabulary, Weights]:
        part, part_gold = list(compress(texts, chosen)), gold[chosen]
        vocabulary = _frequent_features(part, feature_limit(gold.shape[1]))
        vectors = vocabulary.vectors(part)
        weights = np.zeros((len(vocabulary), gold.shape[1]), np.float32)
        random = np.random.default_rng(seed)
        before = 0.0
        for done, rows in schedule(len(part), len(part), passes, seed, title if progress else None):
            rate = RATE * (1 - before)
            descend(vectors, weights, part_gold, rows, multi_label, rate, random)
            before = done
        return vocabulary, weights

    # A label with no text left to learn from would say nothing about the final model.
    held_out &= ~gold[:, ~gold[~held_out].any(axis=0)].any(axis=1)
    if held_out.any():
        vocabulary, weights = fit(~held_out, "calibration")
        scores = vocabulary.vectors(compress(texts, held_out)).scores(weights)
        calibration = calibration.fitted(scores, gold[held_out])
    vocabulary, weights = fit(np.ones_like(held_out), "categorizer")
    # Half precision halves the file; rounding now makes the saved model equal this one.
    return vocabulary, weights.astype(np.float16).astype(np.float32), calibration


def descend(
    vectors: Vectors,
    weights: Weights,
    gold: Gold,
    rows: NDArray[np.intp],
    multi_label: bool,
    rate: float,
    random: np.random.Generator,
) -> None:
    seed = int(random.integers(2**63))
    vectors.descend(weights, gold, rows, multi_label, rate, MARGIN, DROPOUT, seed)


def _frequent_features(texts: list[str], limit: int) -> Vocabulary:
    candidates = Vocabulary()
    candidates.count(texts, MAX_CANDIDATES)
    keys, frequencies = candidates.to_arrays()
    kept = np.lexsort((keys, -frequencies))[:limit]
    return Vocabulary(keys[kept].tolist(), frequencies[kept].tolist(), len(texts))
