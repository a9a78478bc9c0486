"""Labelling with a trained CRF."""

import numpy as np

cimport cython
from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from nlptools.core.memory cimport reserve
from nlptools.learning.simd cimport BLOCK, CHUNK


@cython.final
cdef class Decoder:
    """Scratch memory for one thread's use of a `Crf`."""

    def __cinit__(self, crf):
        self.extractor = Extractor(crf.templates)
        self.lattice = Lattice(crf.n_labels, crf.transitions, crf.potentials)
        self.weights, self.groups, self.margin = crf.weights, crf.groups, crf.margin
        self.shortcuts = crf.shortcuts
        self.scores = np.zeros(crf.n_labels + CHUNK, np.float32)

    def __dealloc__(self):
        free(self.best)

    cdef int decode(self, Table words, Table items, bint with_marginals) except -1 nogil:
        """Find each item's `label` and, with marginals, its `probability`."""
        cdef int item, group, width, settled, first = 0, stop
        cdef const uint32_t* keys
        self.lattice.n_items = 0
        for item in range(items.size):
            if item % BLOCK == 0:
                self.extractor.extract(words, items, item, min(<int>BLOCK, items.size - item))
            group = items.cells[<int>GROUP, item]
            keys = &self.extractor.keys[0, item % BLOCK]
            settled = self.shortcuts.label(keys, self.groups[group], self.groups[group + 1])
            if settled >= 0:
                self.lattice.add(NULL, settled, 1, self.margin, -1)
            else:
                width = self.groups[group + 1] - self.groups[group]
                self.weights.score(keys, self.extractor.n_templates, self.groups[group], width,
                                   &self.scores[0])
                self.lattice.add(&self.scores[0], self.groups[group], width, self.margin, -1)

        reserve(&self.best, &self.best_room, items.size, sizeof(int))
        while first < items.size:
            stop = sequence_end(items, first, items.size)
            self.lattice.viterbi(first, stop, self.best)
            if with_marginals:
                self.lattice.forward_backward(first, stop)
            first = stop
        return 0

    def predict(self, Table words not None, Table items not None):
        """The best label of each item."""
        with nogil:
            self.decode(words, items, False)
        return np.array([self.label(item) for item in range(items.size)], np.intc)

    def marginals(self, Table words not None, Table items not None):
        """The probability of each label (a column) for each item (a row); 0 if it was pruned."""
        self.decode(words, items, True)
        marginals = np.zeros((items.size, self.groups[len(self.groups) - 1]))
        for item in range(items.size):
            for node in range(self.lattice.starts[item], self.lattice.starts[item + 1]):
                marginals[item, self.lattice.nodes[node].label] = self.lattice.marginal(node)
        return marginals
