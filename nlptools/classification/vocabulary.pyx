"""The features that a categorizer knows, and texts as sparse TF-IDF vectors over them."""

import numpy as np

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.math cimport log, sqrt
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free

from nlptools.classification.linear cimport Term, Vectors
from nlptools.classification.ngrams cimport N_KINDS, Ngram, Scanner
from nlptools.core.memory cimport reserve
from nlptools.core.strings cimport KeyMap

# The length of each kind's part of a vector, so that the many character n-grams do not drown
# the few words. In the order of `Kind`: bias, word, pair, characters, shape, length.
cdef double[6] KIND_LENGTHS = [0.1, 0.35, 0.5, 0.7, 0.33, 0.1]

cdef struct Feature:
    uint64_t key
    int64_t frequency  # the number of texts that had it

FEATURE = np.dtype([("key", np.uint64), ("frequency", np.int64)])


@cython.final
cdef class Vocabulary:
    """Numbers the features from 0. Threads may share one as long as none calls `count`."""

    cdef KeyMap numbers
    cdef Feature* features
    cdef Py_ssize_t size, room
    cdef readonly int64_t n_texts

    def __cinit__(self, keys=(), frequencies=(), int64_t n_texts=0):
        self.numbers = KeyMap()
        self.n_texts = n_texts
        for key, frequency in zip(keys, frequencies, strict=True):
            if not 0 < frequency <= n_texts < 2**53 or self.numbers.get(key) >= 0:
                raise ValueError("a feature is repeated, or its frequency is impossible")
            self.add(key, frequency)

    def __dealloc__(self):
        free(self.features)

    def __len__(self):
        return self.size

    def __reduce__(self):
        return Vocabulary, (*self.to_arrays(), self.n_texts)

    def to_arrays(self):
        """The keys and the frequencies."""
        data = PyBytes_FromStringAndSize(<char*>self.features, self.size * sizeof(Feature))
        features = np.frombuffer(data, FEATURE)
        return features["key"].copy(), features["frequency"].copy()

    def count(self, texts, Py_ssize_t limit):
        """Count the texts' features, taking in new ones while there are fewer than `limit`."""
        cdef Scanner scanner = Scanner()
        cdef Ngram ngram
        for text in texts:
            scanner.scan(text)
            self.n_texts += 1
            for ngram in scanner.ngrams[:scanner.n_ngrams]:
                number = self.numbers.get(ngram.key)
                if number >= 0:
                    self.features[number].frequency += 1
                elif self.size < limit:
                    self.add(ngram.key, 1)

    def vectors(self, texts):
        cdef Scanner scanner = Scanner()
        cdef Vectors vectors = Vectors()
        for text in texts:
            scanner.scan(text)
            self.weigh(scanner, vectors)
        return vectors

    def terms(self, str text not None):
        """The kind, name, number and value of each known feature of a text."""
        cdef Scanner scanner = Scanner()
        cdef Vectors vectors = Vectors()
        cdef Ngram ngram
        scanner.scan(text)
        self.weigh(scanner, vectors)
        cdef Term* term = vectors.terms
        terms = []
        for ngram in scanner.ngrams[:scanner.n_ngrams]:
            if self.numbers.get(ngram.key) >= 0:
                terms.append((*scanner.describe(ngram), term.feature, term.value))
                term += 1
        return terms

    cdef int add(self, uint64_t key, int64_t frequency) except -1:
        reserve(&self.features, &self.room, self.size + 1, sizeof(Feature))
        self.numbers.put(key, self.size)
        self.features[self.size] = Feature(key, frequency)
        self.size += 1
        return 0

    cdef int weigh(self, Scanner scanner, Vectors vectors) except -1:
        """Append the vector of the scanned text."""
        cdef Term* terms = vectors.open_row(scanner.n_ngrams)
        cdef double value
        cdef double[<int>N_KINDS] squares, scales
        cdef double highest_idf = 1 + log(1.0 + self.n_texts)
        cdef Py_ssize_t i, n = 0
        # Looking all features up first lets the processor wait for many at once.
        for i in range(scanner.n_ngrams):
            terms[i].feature = self.numbers.get(scanner.ngrams[i].key)
        squares[:] = [0, 0, 0, 0, 0, 0]
        for i in range(scanner.n_ngrams):
            if terms[i].feature >= 0:
                value = highest_idf - logarithm(1 + self.features[terms[i].feature].frequency)
                value *= 1 + logarithm(scanner.ngrams[i].count)
                terms[i].value = value
                squares[<int>scanner.ngrams[i].kind] += value * value
        for i in range(N_KINDS):
            scales[i] = KIND_LENGTHS[i] / sqrt(max(squares[i], 1))
        for i in range(scanner.n_ngrams):
            if terms[i].feature >= 0:
                value = terms[i].value * scales[<int>scanner.ngrams[i].kind]
                terms[n] = Term(terms[i].feature, value)
                n += 1
        return vectors.close_row(n, self.size)


cdef double[4096] LOGARITHMS = [log(max(1, number)) for number in range(4096)]


cdef inline double logarithm(int64_t number) noexcept:
    return LOGARITHMS[number] if number < 4096 else log(number)
