"""Stochastic gradient steps on a CRF's likelihood, with AdaGrad (Duchi, Hazan and Singer 2011)."""

import numpy as np

cimport cython
from libc.math cimport fabsf, sqrtf
from libc.stdint cimport uint32_t, uint64_t

from nlptools.learning.decoder cimport GROUP, sequence_end
from nlptools.learning.features cimport Extractor, Table
from nlptools.learning.lattice cimport Lattice, Node
from nlptools.learning.random cimport chance
from nlptools.learning.shortcuts cimport Shortcuts
from nlptools.learning.simd cimport BLOCK, CHUNK, prefetch, sum_float_rows, wide

from nlptools.learning.pages import in_huge_pages

cdef float NEGLIGIBLE = 0.01  # skipping smaller gradients saves most updates


@cython.final
cdef class GradientDescent:
    """Fits `weights` and `transitions` in place. A gold label of -1 is unknown."""

    cdef Extractor extractor
    cdef Lattice lattice
    cdef Table words, items
    cdef const int[::1] gold, groups
    cdef float[::1] weights, weight_squares, scores
    cdef float[:, ::1] transitions, transition_squares
    cdef uint32_t[:, ::1] kept  # for each item of a step, the keys that dropout has left
    cdef int[::1] n_kept, settled
    cdef Shortcuts shortcuts
    cdef int shift
    cdef float rate, margin, dropout, cost
    cdef uint64_t random

    def __cinit__(self, templates, groups, Table words not None, Table items not None, gold,
                  weights, transitions, shortcuts, int bits, int longest_step, options):
        self.extractor = Extractor(templates)
        self.lattice = Lattice(max(groups), transitions, None)
        self.words, self.items, self.gold, self.groups = words, items, gold, groups
        self.weights, self.transitions, self.shift = weights, transitions, 32 - bits
        self.weight_squares = in_huge_pages(np.full_like(weights, options.damping))
        self.transition_squares = np.full_like(transitions, options.damping)
        self.scores = np.zeros(max(groups) + CHUNK, np.float32)
        self.kept = np.zeros((longest_step, len(templates)), np.uint32)
        self.n_kept, self.settled = np.zeros((2, longest_step), np.intc)
        self.shortcuts = shortcuts
        self.rate, self.margin, self.dropout = options.rate, options.margin, options.dropout
        self.cost, self.random = options.cost, options.seed

    def learn(self, const int[:, ::1] steps):
        """Take a step on each run of whole sequences, given as its first item and its stop."""
        cdef Py_ssize_t step
        cdef int first, stop, start, end
        with nogil:
            for step in range(steps.shape[0]):
                first, stop = steps[step, 0], steps[step, 1]
                self.build_lattice(first, stop)
                start = first
                while start < stop:
                    end = sequence_end(self.items, start, stop)
                    self.learn_sequence(first, start - first, end - first)
                    start = end

    cdef int build_lattice(self, int first, int stop) except -1 nogil:
        cdef int i, k, n, group, lowest, width, gold
        for i in range(stop - first):
            if i % BLOCK == 0:
                self.extractor.extract(self.words, self.items, first + i,
                                       min(<int>BLOCK, stop - first - i))
            group, n = self.items.cells[<int>GROUP, first + i], 0
            self.settled[i] = self.shortcuts.label(&self.extractor.keys[0, i % BLOCK],
                                                   self.groups[group], self.groups[group + 1])
            for k in range(self.extractor.n_templates if self.settled[i] < 0 else 0):
                self.kept[i, n] = self.extractor.keys[k, i % BLOCK]
                n += not chance(&self.random, self.dropout)
            self.n_kept[i] = n

        self.lattice.n_items = 0
        for i in range(stop - first):
            group, gold = self.items.cells[<int>GROUP, first + i], self.gold[first + i]
            lowest, width = self.groups[group], self.groups[group + 1] - self.groups[group]
            if self.settled[i] >= 0:
                lowest, width = self.settled[i] if gold < 0 else gold, 1
            else:
                sum_float_rows(wide(), &self.weights[lowest], &self.kept[i, 0], self.n_kept[i],
                               self.shift, width, 1 / (1 - self.dropout), &self.scores[0])
                if gold >= 0:
                    self.scores[gold - lowest] -= self.cost
            self.lattice.add(&self.scores[0], lowest, width, self.margin, gold)
        return 0

    cdef void learn_sequence(self, int base, int first, int stop) noexcept nogil:
        """Each weight moves by its feature's gold count less its expected count."""
        cdef Node* nodes = self.lattice.nodes
        cdef int* starts = self.lattice.starts
        cdef int item, node, before, gold, previous = -1
        cdef double expected
        self.lattice.forward_backward(first, stop)
        for item in range(first, stop):
            gold = self.gold[base + item]
            for node in range(starts[item], starts[item + 1] if gold >= 0 else 0):
                self.learn_emission(item, nodes[node].label,
                                    (nodes[node].label == gold) - self.lattice.marginal(node))
                for before in range(starts[item - 1] if previous >= 0 else starts[item],
                                    starts[item]):
                    expected = (nodes[before].forward * nodes[node].potential * nodes[node].backward
                                * self.lattice.potential(&nodes[before], &nodes[node]))
                    self.learn_transition(
                        nodes[before].state, nodes[node].state,
                        (nodes[before].label == previous and nodes[node].label == gold) - expected)
            previous = gold

    cdef inline void learn_emission(self, int item, int label, float gradient) noexcept nogil:
        cdef int k, place
        if fabsf(gradient) > NEGLIGIBLE:
            for k in range(self.n_kept[item]):
                prefetch(&self.weight_squares[(self.kept[item, k] >> self.shift) + label])
            for k in range(self.n_kept[item]):
                place = (self.kept[item, k] >> self.shift) + label
                self.update(&self.weights[place], &self.weight_squares[place], gradient)

    cdef inline void learn_transition(self, int before, int after, float gradient) noexcept nogil:
        if fabsf(gradient) > NEGLIGIBLE:
            self.update(&self.transitions[before, after], &self.transition_squares[before, after],
                        min(1, max(-1, gradient)))

    cdef inline void update(self, float* weight, float* squares, float gradient) noexcept nogil:
        squares[0] += gradient * gradient
        weight[0] += self.rate * gradient / sqrtf(squares[0])
