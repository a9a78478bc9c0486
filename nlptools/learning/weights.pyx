"""The weights of a CRF's features: for each feature, a row with a number for each label."""

import numpy as np

cimport cython
from libc.stdint cimport int8_t, uint64_t

from nlptools.core.strings cimport KeyMap, mix
from nlptools.learning.simd cimport BLOCK, sum_byte_rows, wide

from nlptools.learning.pages import in_huge_pages


def table_size(int bits, int n_labels):
    """A row may start anywhere in the first 2**bits places, and is read past its end."""
    return (1 << bits) + n_labels + 32


cdef class Weights:
    cdef void score(self, const uint32_t* keys, int n_keys, int first, int width,
                    float* scores) noexcept nogil:
        """Score `width` labels from `first` on, for the item whose column of a block `keys` is."""


@cython.final
cdef class HashedWeights(Weights):
    """One array of bytes with no keys: a feature's row starts where its hash points.

    Rows overlap, but a feature has weights for few labels, so it seldom matters.
    """

    cdef const int8_t[::1] table
    cdef int bits
    cdef float scale

    def __cinit__(self, table, int bits, float scale, int n_labels):
        if not (1 <= bits <= 28 and 0 < scale < 1e3 and len(table) == table_size(bits, n_labels)):
            raise ValueError("the weight table does not fit its description")
        self.table, self.bits, self.scale = in_huge_pages(table), bits, scale

    cdef void score(self, const uint32_t* keys, int n_keys, int first, int width,
                    float* scores) noexcept nogil:
        sum_byte_rows(wide(), &self.table[first], keys, n_keys, 32 - self.bits,
                      width, self.scale, scores)

    def to_parts(self):
        return {"bits": self.bits, "scale": self.scale}, {"weights": np.asarray(self.table)}


@cython.final
cdef class ExactWeights(Weights):
    """A row of floats for each known feature, for weights that were fitted elsewhere.

    `features` has the template and the key of each row.
    """

    cdef const uint32_t[:, ::1] features
    cdef const float[:, ::1] rows
    cdef KeyMap index

    def __cinit__(self, features, rows, int n_labels):
        if (features.shape != (len(rows), 2) or rows.shape[1] != n_labels
                or not (np.abs(rows) < 1e6).all()):
            raise ValueError("the weight table does not fit its description")
        self.features, self.rows, self.index = features, rows, KeyMap()
        for row in range(len(rows)):
            self.index.put(_feature(self.features[row, 0], self.features[row, 1]), row)

    cdef void score(self, const uint32_t* keys, int n_keys, int first, int width,
                    float* scores) noexcept nogil:
        cdef int template, row, label
        for label in range(width):
            scores[label] = 0
        for template in range(n_keys):
            row = self.index.get(_feature(template, keys[template * BLOCK]))
            if row >= 0:
                for label in range(width):
                    scores[label] += self.rows[row, first + label]

    def to_parts(self):
        return {}, {"features": np.asarray(self.features), "weights": np.asarray(self.rows)}


cdef inline uint64_t _feature(uint64_t template, uint32_t key) noexcept nogil:
    return mix(template << 32, key)
