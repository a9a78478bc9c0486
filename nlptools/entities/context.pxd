from libc.stdint cimport uint32_t, uint64_t

from nlptools.core.strings cimport Char, KeyMap
from nlptools.engine.attributes cimport WordTypes
from nlptools.engine.batch cimport Batch, Sentence
from nlptools.learning.features cimport Table


# What the name list and the lexicon say of a word, whatever its neighbours.
cdef struct Facts:
    uint64_t key
    uint32_t name_key, name, other_name, stem_name, stem_cluster
    bint capital


cdef class Context:
    cdef readonly Table items
    cdef KeyMap names
    cdef Facts* cache

    cdef int describe(self, Batch batch) except -1 nogil
    cdef void look_up(self, WordTypes types, const Char* chars, int length,
                      Facts* facts) noexcept nogil
    cdef void match_phrases(self, int first, int stop) noexcept nogil
    cdef uint32_t entry(self, uint32_t key) noexcept nogil
