from nlptools.learning.features cimport Extractor, Table
from nlptools.learning.lattice cimport Lattice
from nlptools.learning.shortcuts cimport Shortcuts
from nlptools.learning.weights cimport Weights


# The first rows of a CRF's items: see crf.FIELDS.
cdef enum:
    OPENS, GROUP, N_CRF_FIELDS


cdef inline int sequence_end(Table items, int first, int stop) noexcept nogil:
    first += 1
    while first < stop and not items.cells[<int>OPENS, first]:
        first += 1
    return first


cdef class Decoder:
    cdef Extractor extractor, shortcut_keys
    cdef Table block  # the items that are being scored
    cdef Lattice lattice
    cdef Weights weights
    cdef const int[::1] groups
    cdef float margin
    cdef float[:, ::1] scores
    cdef int* best
    cdef Py_ssize_t best_room
    cdef Shortcuts shortcuts

    cdef int decode(self, Table words, Table items, bint with_marginals) except -1 nogil
    cdef int settle(self, Table words, Table items) except -1 nogil
    cdef int add_block(self, Table words, Table items) except -1 nogil

    cdef inline int label(self, int item) noexcept nogil:
        return self.lattice.nodes[self.best[item]].label

    cdef inline double probability(self, int item) noexcept nogil:
        return min(1, self.lattice.marginal(self.best[item]))

    cdef inline double probability_of(self, int item, int label) noexcept nogil:
        cdef int node
        for node in range(self.lattice.starts[item], self.lattice.starts[item + 1]):
            if self.lattice.nodes[node].label == label:
                return min(1, self.lattice.marginal(node))
        return 0

    cdef inline int rival(self, int item) noexcept nogil:
        """The most probable label that was not chosen, if there is one."""
        cdef int node, rival = self.best[item]
        for node in range(self.lattice.starts[item], self.lattice.starts[item + 1]):
            if node != self.best[item] and (
                    rival == self.best[item]
                    or self.lattice.marginal(node) > self.lattice.marginal(rival)):
                rival = node
        return self.lattice.nodes[rival].label
