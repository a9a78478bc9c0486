from libc.stdint cimport uint64_t

from nlptools.core.columns cimport Columns


# What a condition reads of a word.
cpdef enum Source:
    TEXT, LOWER, LEMMA, STEM, POS, TAG, MORPH, DEP, ENT, STOP, PLACE, N_SOURCES


cdef class Words:
    cdef Columns doc
    cdef int first, size
    cdef uint64_t* keys[<int>N_SOURCES]

    cdef int read(self, Source source) except -1
    cdef uint64_t key(self, Source source, int i) except? 0
    cdef bint is_set(self, Source source) except -1


cpdef uint64_t value_key(Source source, str value) except? 0
