from libc.stdint cimport uint32_t, uint64_t

from nlptools.core.strings cimport KeyMap
from nlptools.preprocessing.lemmatization.guesser cimport Guesser
from nlptools.preprocessing.lemmatization.spelling cimport Buffer, Strings, Text


# The hashes of a word's labels, as in LabelKeys.
cdef struct Tags:
    uint32_t upos, xpos, feats


cdef class Rules:
    cdef Strings strings
    cdef Guesser guesser
    cdef KeyMap tags, exceptions
    cdef const int[:, ::1] tag_facts

    cdef Tags relevant(self, Tags tags) noexcept nogil
    cdef void find(self, Text word, Tags tags, Buffer* out) noexcept nogil
    cdef bint look_up(self, uint64_t key, Buffer* out) noexcept nogil
