"""From tables of atoms to hashed features, a block of items at a time."""

import numpy as np

cimport cython
from libc.string cimport memcpy

from nlptools.learning.simd cimport BLOCK, gather, hash_block, wide


@cython.final
cdef class Table:
    """Rows of 32-bit integers that grow to the right."""

    def __cinit__(self, Py_ssize_t n_rows):
        self.cells = self.array = np.zeros((n_rows, 0), np.uint32)

    @staticmethod
    def of(rows):
        cdef Table table = Table(0)
        table.cells = table.array = np.array(rows, np.uint32, order="C", ndmin=2)
        table.size = table.cells.shape[1]
        return table

    @property
    def rows(self):
        return self.array[:, :self.size]

    cdef int resize(self, Py_ssize_t size) except -1 nogil:
        """Set the number of columns in use. Their content is kept, but `cells` may move."""
        if size > self.cells.shape[1]:
            with gil:
                # An odd number of cache lines a row, or all rows would compete for the same ones.
                room = max(size, 2 * self.cells.shape[1]) // 32 * 32 + 48
                grown = np.zeros((len(self.array), room), np.uint32)
                grown[:, :self.size] = self.rows
                self.cells = self.array = grown
        self.size = size
        return 0


@cython.final
cdef class Extractor:
    """Scratch memory for hashing the features of a set of templates."""

    def __cinit__(self, templates):
        self.atoms, self.templates = templates.atoms, templates.table
        self.n_templates = len(templates)
        self.values = np.zeros((len(templates.atoms) + 1, BLOCK), np.uint32)
        self.keys = np.zeros((len(templates) + 1, BLOCK), np.uint32)  # scoring peeks ahead

    cdef int extract(self, Table words, Table items, Py_ssize_t first, int count) except -1 nogil:
        """Fill `keys` for `count` items, at most a BLOCK."""
        cdef const uint32_t* field
        cdef uint32_t* values
        cdef Py_ssize_t atom, attribute, offset
        for atom in range(self.atoms.shape[0]):
            attribute, offset = self.atoms[atom, 0], self.atoms[atom, 2]
            field = &items.cells[self.atoms[atom, 1], first]
            values = &self.values[atom, 0]
            if attribute < 0:
                memcpy(values, field, count * sizeof(uint32_t))
            else:
                gather(&words.cells[attribute, 0] + offset, field, count, values)
        hash_block(wide(), &self.templates[0, 0], self.n_templates,
                   &self.values[0, 0], count, &self.keys[0, 0])
        return 0

    def features(self, Table words not None, Table items not None):
        """The keys of all items, a row for each template."""
        keys = np.empty((self.n_templates, items.size), np.uint32)
        for first in range(0, items.size, BLOCK):
            count = min(BLOCK, items.size - first)
            self.extract(words, items, first, count)
            keys[:, first:first + count] = np.asarray(self.keys)[:self.n_templates, :count]
        return keys
