"""A linear model over sparse vectors: scores, and stochastic gradient descent.

The loss is logistic with a margin (Gimpel and Smith 2010), and dropout is the only regularizer.
"""

import numpy as np

cimport cython
from libc.math cimport exp, fabs
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free

from nlptools.core.memory cimport reserve
from nlptools.learning.random cimport chance

cdef double NEGLIGIBLE = 0.003  # most labels have a smaller gradient, and are left alone


@cython.final
cdef class Vectors:
    """Sparse rows, which a Vocabulary writes. Weights have a row a feature, a column a label."""

    def __cinit__(self):
        reserve(&self.starts, &self.starts_room, 1, sizeof(Py_ssize_t))
        self.starts[0] = 0

    def __dealloc__(self):
        free(self.terms)
        free(self.starts)

    def __len__(self):
        return self.n_rows

    def scores(self, const float[:, ::1] weights not None):
        self.check(weights)
        result = np.empty((self.n_rows, weights.shape[1]), np.float32)
        cdef float[:, ::1] scores = result
        cdef Py_ssize_t row
        with nogil:
            for row in range(self.n_rows):
                score(self.terms + self.starts[row], self.starts[row + 1] - self.starts[row],
                      &weights[0, 0], weights.shape[1], &scores[row, 0])
        return result

    def descend(self, float[:, ::1] weights not None, const uint8_t[:, ::1] gold not None,
                const Py_ssize_t[::1] rows not None, bint multi_label, double rate,
                double margin, double dropout, uint64_t seed):
        """Take a step for each of `rows`, whose labels are marked in that row of `gold`."""
        self.check(weights)
        cdef Py_ssize_t i, row, first, stop, n_kept, n_labels = weights.shape[1]
        if (gold.shape[0], gold.shape[1]) != (self.n_rows, n_labels):
            raise ValueError("the gold labels do not fit the vectors and the weights")
        if not all(0 <= number < self.n_rows for number in np.asarray(rows).tolist()):
            raise IndexError("no such row")
        cdef float[::1] errors = np.empty(n_labels, np.float32)
        cdef uint8_t[::1] memory = np.empty((self.longest + 1) * sizeof(Term), np.uint8)
        cdef Term* kept = <Term*>&memory[0]
        cdef Py_ssize_t[::1] wrong = np.empty(n_labels, np.intp)
        cdef Term term
        # The first term is the bias, which learns the prior only if it is never dropped.
        # On held-out texts that helps with yes or no, and harms a choice among many.
        cdef bint keep_bias = multi_label or n_labels == 2
        with nogil:
            for i in range(rows.shape[0]):
                row = rows[i]
                first, stop = self.starts[row], self.starts[row + 1]
                n_kept = keep_bias and first < stop
                kept[0] = self.terms[first]
                for term in self.terms[first + n_kept:stop]:
                    kept[n_kept] = Term(term.feature, term.value / (1 - dropout))
                    n_kept += not chance(&seed, dropout)
                score(kept, n_kept, &weights[0, 0], n_labels, &errors[0])
                if multi_label:
                    sigmoid_errors(&errors[0], &gold[row, 0], n_labels, margin)
                else:
                    softmax_errors(&errors[0], &gold[row, 0], n_labels, margin)
                step(kept, n_kept, &weights[0, 0], n_labels, &errors[0], rate, &wrong[0])

    cdef Term* open_row(self, Py_ssize_t most) except NULL:
        reserve(&self.terms, &self.terms_room, self.starts[self.n_rows] + most + 1, sizeof(Term))
        return self.terms + self.starts[self.n_rows]

    cdef int close_row(self, Py_ssize_t n_terms, Py_ssize_t n_features) except -1:
        reserve(&self.starts, &self.starts_room, self.n_rows + 2, sizeof(Py_ssize_t))
        self.starts[self.n_rows + 1] = self.starts[self.n_rows] + n_terms
        self.n_rows += 1
        self.n_features = n_features
        self.longest = max(self.longest, n_terms)
        return 0

    cdef int check(self, const float[:, ::1] weights) except -1:
        if weights.shape[0] < max(1, self.n_features) or weights.shape[1] == 0:
            raise ValueError("the weights do not cover the features")
        return 0


cdef void score(const Term* terms, Py_ssize_t n_terms, const float* weights, Py_ssize_t n_labels,
                float* scores) noexcept nogil:
    cdef Term a, b, c, d
    cdef Py_ssize_t i, label, odd = n_terms % 4
    for label in range(n_labels):
        scores[label] = 0
    for a in terms[:odd]:
        for label in range(n_labels):
            scores[label] += a.value * weights[a.feature * n_labels + label]
    for i in range(odd, n_terms, 4):  # four rows at a time wait for memory together
        a, b, c, d = terms[i], terms[i + 1], terms[i + 2], terms[i + 3]
        for label in range(n_labels):
            scores[label] += (
                a.value * weights[a.feature * n_labels + label]
                + b.value * weights[b.feature * n_labels + label]
                + c.value * weights[c.feature * n_labels + label]
                + d.value * weights[d.feature * n_labels + label]
            )


cdef void softmax_errors(float* scores, const uint8_t* gold, Py_ssize_t n_labels,
                         double margin) noexcept nogil:
    """Turn scores into the gradient of the loss: probabilities less the truth."""
    cdef float best = -1e30, total = 0
    cdef Py_ssize_t label
    for label in range(n_labels):
        scores[label] -= margin * gold[label]
        best = max(best, scores[label])
    for label in range(n_labels):
        scores[label] = exp(scores[label] - best)
        total += scores[label]
    for label in range(n_labels):
        scores[label] = scores[label] / total - gold[label]


cdef void sigmoid_errors(float* scores, const uint8_t* gold, Py_ssize_t n_labels,
                         double margin) noexcept nogil:
    """The same for labels that are decided one by one."""
    cdef Py_ssize_t label
    for label in range(n_labels):
        scores[label] -= margin * (gold[label] - 0.5)
        scores[label] = 1 / (1 + exp(-scores[label])) - gold[label]


cdef void step(const Term* terms, Py_ssize_t n_terms, float* weights, Py_ssize_t n_labels,
               const float* errors, float rate, Py_ssize_t* wrong) noexcept nogil:
    cdef Term term
    cdef Py_ssize_t label, n_wrong = 0
    for label in range(n_labels):
        wrong[n_wrong] = label
        n_wrong += fabs(errors[label]) > NEGLIGIBLE
    for term in terms[:n_terms]:
        for label in wrong[:n_wrong]:
            weights[term.feature * n_labels + label] -= rate * term.value * errors[label]
