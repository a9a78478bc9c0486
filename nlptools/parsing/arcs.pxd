from nlptools.engine.batch cimport Batch, Sentence
from nlptools.learning.features cimport Table
from nlptools.parsing.outline cimport Outline
from nlptools.parsing.phrase cimport Phrase


cdef enum:
    DEPENDENT = 2  # the field that has an item's word


cdef struct Family:
    Phrase phrase
    int first_child, next_sibling


cdef class Arcs:
    cdef readonly Table items
    cdef Family* words  # by column of the batch
    cdef Py_ssize_t room

    cdef int describe(self, Batch batch, Outline outline, const int* heads) except -1 nogil
    cdef void order(self, const Sentence* sentence, const int* heads) noexcept nogil
    cdef void write(self, int item, int word, int before, const int* heads) noexcept nogil
