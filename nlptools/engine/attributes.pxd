from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from nlptools.core.strings cimport Char, KeyMap


# The rows of a batch's table, in the order of their names in ATTRIBUTES.
cdef enum Attribute:
    FORM, LOWER, SHAPE, LENGTH
    PREFIX1, PREFIX2, PREFIX3, PREFIX4
    SUFFIX1, SUFFIX2, SUFFIX3, SUFFIX4, SUFFIX5
    BROWN6, BROWN10, BROWN, COARSE_CLASS, FINE_CLASS, OTHER_CASE, CASING
    STYLE
    UPOS_ROW, XPOS_ROW, TAG_ROW, FEATS_ROW, CASE_ROW, AGREEMENT_ROW

cdef enum:
    N_TYPE_ATTRIBUTES = 20  # those before STYLE, which depend on the word alone
    MAX_SPELLED = 64


cdef struct WordType:
    uint64_t key
    uint32_t atoms[<int>N_TYPE_ATTRIBUTES]
    uint8_t lower_case, upper_case  # of its first letter


cdef class WordTypes:
    cdef WordType* cache
    cdef KeyMap known
    cdef const float[::1] log_probs
    cdef const uint16_t[::1] clusters
    cdef const uint16_t[:, ::1] classes
    cdef const uint32_t[:, ::1] paths

    cdef inline WordType* slot(self, uint64_t key) noexcept nogil:
        return &self.cache[key >> 48]

    cdef void describe(self, const Char* chars, int length, WordType* out) noexcept nogil
    cdef void look_up(self, const Char* chars, int length, uint32_t* atoms) noexcept nogil
    cdef int find(self, const Char* chars, int length, bint capital) noexcept nogil
