"""From vectors that sort words by grammar, as features should, to vectors that follow meaning."""

from contextlib import suppress

import numpy as np
import Stemmer

from nlptools.core.vectors import Vector
from nlptools.lexicon.word_vectors import WordVectors, unit_length

FLATTENING = 0.3  # 0.5 would make all directions equally strong
FAMILY_WEIGHT = 0.5


def refined(vectors: WordVectors, lang: str | None) -> WordVectors:
    rows = _flattened(unit_length(vectors.rows.astype(np.float32)))
    stems = [word.lower().encode("utf-8", "replace") for word in vectors.words.texts]
    with suppress(KeyError):  # a language with no stemmer
        stems = Stemmer.Stemmer(lang or "").stemWords(stems)
    # The forms of a word share their meaning, and together they have been seen more often.
    numbers: dict[bytes, int] = {}
    family = [numbers.setdefault(stem, len(numbers)) for stem in stems]
    sums = np.zeros_like(rows)
    np.add.at(sums, family, rows)
    blended = rows + np.float32(FAMILY_WEIGHT) * unit_length(sums)[family]
    return WordVectors.quantized(vectors.words, unit_length(blended))


def _flattened(rows: Vector) -> Vector:
    """Weaken the strongest directions, which are those of word class and frequency."""
    centred = rows - rows.mean(axis=0, dtype=np.float64)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    scales = variances.clip(1e-6 * variances.max() + 1e-12) ** -FLATTENING
    return unit_length((centred @ (axes * scales) @ axes.T).astype(np.float32))
