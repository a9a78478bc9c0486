from libc.stdint cimport uint64_t

from nlptools.core.strings cimport Char, KeyMap

cdef enum:
    MAX_LENGTH = 80  # of a word that is worth analysing, and of any string in a model

# How a word is written. All but the last are also ways to write a lemma; MIXED keeps the word's.
cpdef enum Casing:
    LOWER, TITLE, MIXED, UPPER, N_CASINGS


cdef struct Text:
    const Char* chars
    int length


cdef struct Buffer:
    int length
    Char chars[4 * <int>MAX_LENGTH]  # a word, and the three strings that edits may add


cdef class Strings:
    cdef const Char[::1] chars
    cdef const int[::1] starts

    cdef inline Text get(self, int number) noexcept nogil:
        return Text(&self.chars[self.starts[number]], self.starts[number + 1] - self.starts[number])


cdef KeyMap key_map(const uint64_t[::1] keys, const int[::1] values)
cdef Casing fold(Text word, Buffer* out) noexcept nogil
cdef void recase(Buffer* lemma, Text word, int casing) noexcept nogil
cdef bint replace(Buffer* word, int at, Text old, Text new) noexcept nogil
