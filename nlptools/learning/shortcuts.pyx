"""Features that settle an item's label alone, as "the" does its tag, so that no more is scored."""

import numpy as np

cimport cython

cdef int MOST_BITS = 13  # the tables have to stay in the cache


@cython.final
cdef class Shortcuts:
    """For each of a model's first templates, a table from keys to labels. A slot holds one key."""

    def __cinit__(self, slots=None):
        slots = np.zeros((0, 2, 2), np.uint32) if slots is None else slots
        bits = slots.shape[1].bit_length() - 1
        if not (1 <= bits <= 28 and slots.shape[1:] == (1 << bits, 2)):
            raise ValueError("a table of shortcuts must be a power of two pairs")
        self.slots, self.shift = slots, 32 - bits

    @property
    def array(self):
        return np.asarray(self.slots)

    @staticmethod
    def learn(keys, labels, weights, double tolerance):
        """Keep the keys that are seen often, and with another label at most `tolerance` of the
        time. A row of `keys` is for a template, and counts only what those before leave open."""
        found, is_open = [], np.ones(len(labels), bool)
        for row in keys:
            found.append(_certain(row[is_open], labels[is_open], weights[is_open], tolerance))
            is_open &= ~np.isin(row, found[len(found) - 1] >> 24)
        bits = min(MOST_BITS, (8 * max(map(len, found)) + 1).bit_length())
        slots = np.zeros((len(found), 1 << bits, 2), np.uint32)
        for table, pairs in zip(slots, found):
            for pair in pairs.tolist():
                table[pair >> 24 >> 32 - bits] = pair >> 24, pair & 0xFFFFFF
        return Shortcuts(slots)


def _certain(keys, labels, weights, tolerance):
    """Keys above their labels, the most frequent last, so that those win a shared slot."""
    pairs, pair_of = np.unique(keys.astype(np.int64) << 24 | labels + 1, return_inverse=True)
    counts = np.bincount(pair_of, weights)
    key_of = np.unique(pairs >> 24, return_inverse=True)[1]
    totals = np.bincount(key_of, counts)[key_of]
    # Half an exception is assumed, so that a rare key cannot look certain.
    chosen = np.flatnonzero(totals - counts + 0.5 <= tolerance * totals)
    return pairs[chosen[np.argsort(counts[chosen], kind="stable")]]
