from libc.stdint cimport uint8_t

from nlptools.core.strings cimport KeyMap
from nlptools.learning.decoder cimport Decoder
from nlptools.learning.features cimport Table
from nlptools.preprocessing.tokenization.pieces cimport Piece, Pieces
from nlptools.preprocessing.tokenization.rules cimport Rules


# The labels: three for the gap before a word, then two for a word that may be a contraction.
cpdef enum Decision:
    CONTINUE, BREAK, JOIN, KEEP, EXPAND


cdef struct Choice:
    uint8_t gap
    bint expand


cdef class SentenceSplitter:
    cdef Rules rules
    cdef KeyMap quiet_gaps
    cdef bint joins
    cdef Decoder decoder
    cdef Table items
    cdef Choice* choices
    cdef Py_ssize_t choices_room

    cdef int decide(self, Pieces words) except -1 nogil
    cdef int checked_label(self, Pieces words, int item) noexcept nogil
    cdef int rule(self, Pieces words, int i) noexcept nogil
    cdef bint is_full_word(self, const Piece* word) noexcept nogil
    cdef int make_items(self, Pieces words) except -1 nogil
    cdef int add_item(self, Pieces words, int group, int i) except -1 nogil
