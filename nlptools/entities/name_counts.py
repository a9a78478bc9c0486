"""Learning the name list."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from nlptools.entities.context import phrase_key
from nlptools.entities.names import LONGEST_PHRASE, MOSTLY_NAME, NameList

MAX_KEYS = 250_000
SHARES = (0.001, 0.03, 0.2, 0.5, 0.8, 0.95)  # steps of how often a word is in a name
COUNTS = (2, 6)  # and of how often it was seen
Mention = tuple[int, int, int]  # the first word, the stop and the type


class NameCounts:
    """Each sighting of a word or a phrase: its key, its type (0 for none) and its place."""

    def __init__(
        self, word_keys: NDArray[np.uint32], mentions: Sequence[Mention], folds: NDArray[np.intp]
    ) -> None:
        word_types = np.zeros(len(word_keys), np.int64)
        phrases: list[tuple[int, int, int]] = []
        for first, stop, kind in mentions:
            word_types[first:stop] = 1 + kind
            if 1 < stop - first <= LONGEST_PHRASE:
                _, *starts, whole = accumulate(word_keys[first:stop].tolist(), phrase_key)
                phrases += [(whole, 1 + kind, first), *((key, 0, first) for key in starts)]
        keys, types, places = np.array(phrases, np.int64).reshape(-1, 3).T
        self.words = _tally(word_keys.astype(np.int64), word_types, folds)
        self.phrases = _tally(keys, types, folds[places])

    def name_list(self, without_fold: int = -1) -> NameList:
        keys, types, named, seen = _summary(self.words, without_fold)
        share = np.digitize(named / seen, SHARES)
        entries = types | share << 8 | (1 + np.digitize(seen, COUNTS)) << 11
        entries[2 * named >= seen] |= MOSTLY_NAME
        worth = np.where(named > 0, seen, seen // COUNTS[-1])

        phrase_keys, types, named, seen = _summary(self.phrases, without_fold)
        keys = np.concatenate([keys, phrase_keys])
        entries = np.concatenate([entries, types | (named > 1) << 8])
        worth = np.concatenate([worth, seen])
        kept = np.argsort(-worth, kind="stable")[: min(MAX_KEYS, np.count_nonzero(worth))]
        return NameList(keys[kept], entries[kept])


Tally = tuple[NDArray[np.int64], ...]


def _tally(keys: NDArray[np.int64], types: NDArray[np.int64], folds: NDArray[np.intp]) -> Tally:
    """The distinct (key, type, fold) in order, and the count of each."""
    joined, counts = np.unique(keys << 16 | types << 8 | folds, return_counts=True)
    return joined >> 8, joined & 0xFF, counts


def _summary(tally: Tally, without_fold: int) -> Tally:
    """Each key, its commonest type, and how often it was a name and was seen at all."""
    pairs, folds, counts = tally
    pairs, pair_of = np.unique(pairs[folds != without_fold], return_inverse=True)
    counts = np.bincount(pair_of, counts[folds != without_fold]).astype(np.int64)
    keys, key_of = np.unique(pairs >> 8, return_inverse=True)
    types = pairs & 0xFF
    as_name, best = counts * (types > 0), np.zeros(len(keys), np.int64)
    np.maximum.at(best, key_of, as_name << 8 | types)
    named, seen = (np.bincount(key_of, part).astype(np.int64) for part in (as_name, counts))
    return keys, best & 0xFF, named, seen
