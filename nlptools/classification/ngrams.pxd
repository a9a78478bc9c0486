from libc.stdint cimport uint64_t

from nlptools.core.strings cimport Char, KeyMap


cpdef enum Kind:
    BIAS, WORD, PAIR, CHARACTERS, SHAPE, LENGTH, N_KINDS


cdef struct Ngram:
    uint64_t key
    Kind kind
    int count
    int start, end  # where it first occurs in the scanner's `chars`


cdef class Scanner:
    cdef Char* chars  # the text with single spaces, and one at each end
    cdef Ngram* ngrams  # each once, in the order of discovery
    cdef KeyMap places  # key -> place in `ngrams`
    cdef Py_ssize_t n_chars, n_ngrams, chars_room, ngrams_room

    cdef int scan(self, str text) except -1
    cdef int read(self, str text) except -1
    cdef int find_words(self) except -1
    cdef int find_characters(self) except -1
    cdef int add(self, Kind kind, uint64_t key, int start, int end) except -1
    cdef tuple describe(self, Ngram ngram)
