from libc.stdint cimport uint16_t, uint64_t

from nlptools.core.strings cimport KeyMap
from nlptools.preprocessing.lemmatization.spelling cimport Buffer, Strings

cdef enum:
    MAX_VOTES = 32


cdef struct Votes:
    int size
    int edits[<int>MAX_VOTES]
    float shares[<int>MAX_VOTES]


cdef class AffixTrees:
    cdef KeyMap nodes
    cdef const uint16_t[:, ::1] choices
    cdef const int[:, ::1] edits
    cdef bint from_end

    cdef void vote(self, const Buffer* word, const uint64_t* tags, int n_tags,
                   Votes* votes) noexcept nogil


cdef class Guesser:
    cdef Strings strings
    cdef AffixTrees front, back
    cdef KeyMap lemmas

    cdef void guess(self, const Buffer* word, const uint64_t* tags, int n_tags, int word_class,
                    Buffer* out) noexcept nogil
    cdef float try_endings(self, const Buffer* stem, float share, const Votes* backs,
                           int word_class, float best, Buffer* out) noexcept nogil
    cdef bint edit_back(self, Buffer* word, const int* edit) noexcept nogil
    cdef float familiarity(self, const Buffer* lemma, int word_class) noexcept nogil
