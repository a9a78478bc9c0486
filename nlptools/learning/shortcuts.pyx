"""Features that settle an item's label alone, as "the" does its tag, so that no more is scored."""

import numpy as np

cimport cython

cdef int MOST_BITS = 13  # the table has to stay in the cache


@cython.final
cdef class Shortcuts:
    """A table from keys of a model's first template to labels. A slot holds one key."""

    def __cinit__(self, slots=None):
        slots = np.zeros((2, 2), np.uint32) if slots is None else slots
        bits = len(slots).bit_length() - 1
        if not (1 <= bits <= 28 and slots.shape == (1 << bits, 2)):
            raise ValueError("the shortcuts must be a power of two pairs")
        self.slots, self.shift = slots, 32 - bits

    @property
    def array(self):
        return np.asarray(self.slots)

    @staticmethod
    def learn(keys, labels, weights, double tolerance):
        """Keep the keys that are seen often, and with another label at most `tolerance` of the
        time. Where two want one slot, the more frequent gets it."""
        pairs, pair_of = np.unique(keys.astype(np.int64) << 24 | labels + 1, return_inverse=True)
        counts = np.bincount(pair_of, weights)
        key_of = np.unique(pairs >> 24, return_inverse=True)[1]
        totals = np.bincount(key_of, counts)[key_of]
        # Half an exception is assumed, so that a rare key cannot look certain.
        chosen = np.flatnonzero(totals - counts + 0.5 <= tolerance * totals)
        chosen = pairs[chosen[np.argsort(counts[chosen], kind="stable")]]
        bits = min(MOST_BITS, (8 * len(chosen) + 1).bit_length())
        slots = np.zeros((1 << bits, 2), np.uint32)
        for pair in chosen.tolist():
            slots[pair >> 24 >> 32 - bits] = pair >> 24, pair & 0xFFFFFF
        return Shortcuts(slots)
