from libc.stdint cimport uint8_t

from nlptools.core.strings cimport Char, KeyMap
from nlptools.preprocessing.tokenization.pieces cimport SPACE, Vocabulary, fold


# The lists that a string is in: the bits of its value in `Rules.listed`.
cpdef enum Listed:
    PROTECTED = 1
    ABBREVIATION = 2  # ends a sentence only before a word such as "The"
    LEADING = 4  # an abbreviation that never ends one: Mr.
    TRAILING = 8  # an abbreviation that often does: etc.
    BEFORE_NUMBER = 16  # an abbreviation only there: no.
    BEFORE_ORDINAL = 32
    AFTER_ORDINAL = 64
    CLITIC = 128
    ENDING = 256  # the end of many abbreviations: Hauptstr.


cdef class Rules:
    cdef Vocabulary vocabulary
    cdef KeyMap listed
    cdef bint has_lists, has_ordinals
    cdef const Char* chars
    cdef uint8_t* cuts
    cdef int length

    cdef int lists(self, const Char* text, int start, int end) noexcept nogil
    cdef void apply(self, const Char* chars, int length, uint8_t* cuts) noexcept nogil
    cdef void protect(self, int start, int end) noexcept nogil
    cdef void mark_characters(self) noexcept nogil
    cdef void protect_addresses(self) noexcept nogil
    cdef int name_end(self, int i) noexcept nogil
    cdef bint is_domain(self, int start, int end) noexcept nogil
    cdef int url_end(self, int i) noexcept nogil
    cdef void protect_listed(self) noexcept nogil
    cdef void cut_clitics(self) noexcept nogil
    cdef void cut_punctuation(self) noexcept nogil
    cdef void balance(self) noexcept nogil
    cdef int clitic_end(self, int start) noexcept nogil
    cdef int acronym_end(self, int start) noexcept nogil
    cdef int listed_end(self, int start) noexcept nogil

    cdef inline uint8_t kind(self, int i) noexcept nogil:
        return self.vocabulary.classify(self.chars[i]) if 0 <= i < self.length else SPACE

    cdef inline bint reads(self, int i, const char* text) noexcept nogil:
        """Does the folded chunk have this text at i?"""
        while text[0] and 0 <= i < self.length and fold(self.chars[i]) == <Char>text[0]:
            i, text = i + 1, text + 1
        return not text[0]
