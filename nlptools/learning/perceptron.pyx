"""An averaged perceptron (Collins 2002) for four classes, over a hashed table with no keys."""

import numpy as np

cimport cython

from nlptools.learning.random cimport chance
from nlptools.learning.simd cimport BLOCK, prefetch, sum_quads, wide

from nlptools.learning.pages import in_huge_pages, zeros_in_huge_pages


cdef class Scorer:
    cdef void score(self, const uint32_t* keys, int n_keys, int n_items,
                    int32_t* scores) noexcept nogil:
        """Give four scores to each item of a block of keys."""


@cython.final
cdef class PackedWeights(Scorer):
    """Trained weights: a row is four bytes, each a weight plus 128, and is read at one go."""

    cdef const uint32_t[::1] rows

    def __cinit__(self, rows):
        bits = len(rows).bit_length() - 1
        if rows.dtype != np.uint8 or rows.shape != (1 << bits, N_CLASSES) or not 1 <= bits <= 28:
            raise ValueError("the weight table must be bytes, in a power of two rows of four")
        self.rows, self.shift = in_huge_pages(rows).view(np.uint32).ravel(), 32 - bits

    @property
    def array(self):
        return np.asarray(self.rows).view(np.uint8).reshape(-1, N_CLASSES)

    cdef void score(self, const uint32_t* keys, int n_keys, int n_items,
                    int32_t* scores) noexcept nogil:
        sum_quads(wide(), &self.rows[0], keys, n_keys, self.shift, n_items, scores)


@cython.final
cdef class Perceptron(Scorer):
    """Weights in training. Keeping each update times its time gives the average at the end."""

    def __cinit__(self, int bits, int n_templates):
        self.weights = zeros_in_huge_pages((1 << bits, N_CLASSES), np.int32)
        self.timed_updates = zeros_in_huge_pages((1 << bits, N_CLASSES), np.int64)
        self.active = np.arange(n_templates, dtype=np.intc)
        self.shift, self.n_active = 32 - bits, n_templates

    cdef void next_example(self, double dropout, uint64_t* random) noexcept nogil:
        """Hide some templates for one example, so that the model cannot lean on a few."""
        cdef int template
        self.time += 1
        self.n_active = 0
        for template in range(self.active.shape[0]):
            self.active[self.n_active] = template
            self.n_active += not chance(random, dropout)

    cdef void score(self, const uint32_t* keys, int n_keys, int n_items,
                    int32_t* scores) noexcept nogil:
        cdef int32_t[<int>N_CLASSES] sums
        cdef const int32_t* row
        cdef int item, k, chosen
        for item in range(n_items):
            for chosen in range(N_CLASSES):
                sums[chosen] = 0
            for k in range(self.n_active):
                row = &self.weights[keys[self.active[k] * BLOCK + item] >> self.shift, 0]
                for chosen in range(N_CLASSES):
                    sums[chosen] += row[chosen]
            for chosen in range(N_CLASSES):
                scores[N_CLASSES * item + chosen] = sums[chosen]

    cdef void update(self, const uint32_t* keys, int chosen, int step) noexcept nogil:
        """Move the weights of one class, for the item whose column of a block `keys` is."""
        cdef int k, row
        for k in range(self.n_active):
            prefetch(&self.timed_updates[keys[self.active[k] * BLOCK] >> self.shift, chosen])
        for k in range(self.n_active):
            row = keys[self.active[k] * BLOCK] >> self.shift
            self.weights[row, chosen] += step
            self.timed_updates[row, chosen] += step * self.time

    def averaged(self):
        return np.asarray(self.weights) - np.asarray(self.timed_updates) / max(1, self.time)


def pack(weights):
    """Weights as `PackedWeights` takes them, and the size of their unit."""
    # A few huge weights are clipped, rather than let them make all others coarse.
    unit = max(float(np.quantile(np.abs(weights), 1 - 2e-6)), 1.0) / 127
    return (np.rint(weights / unit).clip(-127, 127) + 128).astype(np.uint8), unit
