"""The candidate labels of a sequence, and the two dynamic programmes of a linear-chain CRF.

Lafferty, McCallum and Pereira 2001; pruned by emission score as in Müller, Schmid and
Schütze 2013.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, expf
from libc.stdlib cimport free

from nlptools.core.memory cimport reserve
from nlptools.learning.simd cimport select_near_best, wide

cdef int MAX_CANDIDATES = 24  # when pruning; the time for an item grows with its square


@cython.final
cdef class Lattice:
    def __cinit__(self, int n_labels, transitions, potentials):
        self.transitions, self.potentials = transitions, potentials
        self.places = np.zeros(n_labels + 1, np.intc)
        reserve(&self.starts, &self.starts_room, 1, sizeof(int))
        self.starts[0] = 0

    def __dealloc__(self):
        free(self.nodes)
        free(self.starts)

    cdef int add(self, const float* scores, int first, int width, float margin,
                 int keep) except -1 nogil:
        """Append an item with the labels that score within `margin` of its best, and `keep`."""
        cdef int* places = &self.places[0]
        cdef int i, label, count = 1, side = self.transitions.shape[0]
        cdef int start = self.starts[self.n_items]
        places[0] = 0
        if width > 1:
            select_near_best(wide(), <float*>scores, width, margin, places, &count)
        while count > MAX_CANDIDATES and 0.1 < margin < INFINITY:
            margin *= 0.7
            select_near_best(wide(), <float*>scores, width, margin, places, &count)
        if margin < INFINITY:
            count = min(count, MAX_CANDIDATES)
        if keep >= 0:
            places[count] = keep - first
            i = 0
            while places[i] != keep - first:
                i += 1
            count += i == count

        reserve(&self.nodes, &self.nodes_room, start + count, sizeof(Node))
        reserve(&self.starts, &self.starts_room, self.n_items + 2, sizeof(int))
        for i in range(count):
            label = first + places[i]
            self.nodes[start + i].label = label
            self.nodes[start + i].state = label if label < side else label % side
            self.nodes[start + i].emission = scores[places[i]] if width > 1 else 0
        self.n_items += 1
        self.starts[self.n_items] = start + count
        return 0

    cdef void viterbi(self, int first, int stop, int* best) noexcept nogil:
        """Set `best[item]` to the node of each item on the sequence's best path."""
        cdef Node* nodes = self.nodes
        cdef int* starts = self.starts
        cdef int item, node, before, back
        cdef float score, top
        for node in range(starts[first], starts[first + 1]):
            nodes[node].path = nodes[node].emission
        for item in range(first + 1, stop):
            if starts[item + 1] - starts[item - 1] == 2:  # no choice here or before
                nodes[starts[item]].path, nodes[starts[item]].back = 0, starts[item - 1]
                continue
            for node in range(starts[item], starts[item + 1]):
                top, back = -INFINITY, starts[item - 1]
                for before in range(starts[item - 1], starts[item]):
                    # Paths count from the item's first, so that floats stay precise.
                    score = (nodes[before].path - nodes[starts[item - 1]].path
                             + self.transitions[nodes[before].state, nodes[node].state])
                    back = before if score > top else back
                    top = max(score, top)
                nodes[node].path, nodes[node].back = top + nodes[node].emission, back

        back = starts[stop - 1]
        for node in range(starts[stop - 1], starts[stop]):
            if nodes[node].path > nodes[back].path:
                back = node
        for item in range(stop - 1, first - 1, -1):
            best[item], back = back, nodes[back].back

    cdef inline double potential(self, Node* before, Node* after) noexcept nogil:
        if self.potentials is None:
            return expf(self.transitions[before.state, after.state])
        return self.potentials[before.state, after.state]

    cdef void forward_backward(self, int first, int stop) noexcept nogil:
        """Fill the nodes so that `marginal` is their probability.

        An item's potentials are scaled to make its forward values sum to 1, so nothing overflows.
        """
        cdef Node* nodes = self.nodes
        cdef int* starts = self.starts
        cdef int item, node, other
        cdef float top
        cdef double total, incoming, outgoing
        for item in range(first, stop):
            # No choice here or before. Only training needs such a node's potential.
            if (item > first and starts[item + 1] - starts[item - 1] == 2
                    and self.potentials is not None):
                nodes[starts[item]].forward = 1
                continue
            top, total = -INFINITY, 0
            for node in range(starts[item], starts[item + 1]):
                top = max(top, nodes[node].emission)
            for node in range(starts[item], starts[item + 1]):
                incoming = item == first
                if item > first:
                    for other in range(starts[item - 1], starts[item]):
                        incoming += (nodes[other].forward
                                     * self.potential(&nodes[other], &nodes[node]))
                nodes[node].potential = (1 if nodes[node].emission == top
                                         else expf(nodes[node].emission - top))
                nodes[node].forward = incoming * nodes[node].potential
                total += nodes[node].forward
            total = 1 / total
            for node in range(starts[item], starts[item + 1]):
                nodes[node].forward *= total
                nodes[node].potential *= total

        for item in range(stop - 1, first - 1, -1):
            if starts[item + 1] - starts[item] == 1:
                nodes[starts[item]].backward = 1
                continue
            for node in range(starts[item], starts[item + 1]):
                outgoing = item == stop - 1
                if item < stop - 1:
                    for other in range(starts[item + 1], starts[item + 2]):
                        outgoing += (self.potential(&nodes[node], &nodes[other])
                                     * nodes[other].potential * nodes[other].backward)
                nodes[node].backward = outgoing
