from libc.stdint cimport uint8_t, uint64_t

from nlptools.core.strings cimport Char, KeyMap
from nlptools.learning.decoder cimport Decoder
from nlptools.learning.features cimport Table
from nlptools.preprocessing.tokenization.pieces cimport Pieces, Vocabulary
from nlptools.preprocessing.tokenization.rules cimport Rules

cdef enum:
    MAX_CACHED = 24  # characters


cdef struct CachedChunk:
    uint64_t key
    uint8_t cuts[<int>MAX_CACHED]


# Hashes of the letters on either side of a place, as far as the word goes.
cdef struct Sides:
    uint64_t before, after


cdef class WordSplitter:
    cdef Vocabulary vocabulary
    cdef Rules rules
    cdef KeyMap seams
    cdef bint cuts_affixes
    cdef Decoder decoder
    cdef Pieces pieces
    cdef Table items
    cdef CachedChunk* cache
    cdef uint8_t* cuts
    cdef Sides* sides
    cdef Py_ssize_t cuts_room, sides_room

    cdef int read(self, Pieces words, int start, int stop) except -1 nogil
    cdef int read_plain(self, Pieces words, int start, int stop) except -1 nogil
    cdef const uint8_t* split(self, const Char* chars, int length) except NULL nogil
    cdef int find_sides(self, const Char* chars, int length) except -1 nogil
    cdef int find_candidates(self, const Char* chars, int length) except -1 nogil
    cdef bint is_seam(self, int i) noexcept nogil
    cdef int make_items(self, const Char* chars, int length) except -1 nogil
