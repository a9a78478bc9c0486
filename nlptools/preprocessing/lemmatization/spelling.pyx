"""Small operations on the letters of a word, which training and prediction share."""

import numpy as np

cimport cython
from libc.string cimport memcpy, memmove

from nlptools.core.strings cimport PyUnicode_AsUCS4, is_upper, mix, to_lower, to_str, to_upper

LONGEST_WORD = MAX_LENGTH

cdef Char APOSTROPHE = 0x27, CURLY_APOSTROPHE = 0x2019


@cython.final
cdef class Strings:
    """A list of strings that kernels can read, given as their concatenation and lengths."""

    def __cinit__(self, str text not None, lengths):
        starts = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
        if starts[len(lengths)] != len(text) or np.min(lengths, initial=0) < 0:
            raise ValueError("the lengths of the strings do not fit their text")
        self.starts = starts.astype(np.intc)
        cdef Char[::1] chars = np.zeros(len(text) + 1, np.uint32)
        PyUnicode_AsUCS4(text, &chars[0], len(text), False)
        self.chars = chars


cdef KeyMap key_map(const uint64_t[::1] keys, const int[::1] values):
    cdef KeyMap table = KeyMap()
    cdef Py_ssize_t i
    if len(keys) != len(values):
        raise ValueError("expected a value for each key")
    table.resize(<size_t>2 << int(len(keys)).bit_length())
    for i in range(len(keys)):
        table.put(keys[i], values[i])
    return table


cdef Casing fold(Text word, Buffer* out) noexcept nogil:
    """Write the word in lower case with straight apostrophes, and tell how it was written."""
    cdef int i, capitals = 0
    out.length = word.length
    for i in range(word.length):
        out.chars[i] = to_lower(word.chars[i])
        capitals += out.chars[i] != word.chars[i]
        if word.chars[i] == CURLY_APOSTROPHE:
            out.chars[i] = APOSTROPHE
    if capitals == 0:
        return LOWER
    if capitals == 1 and is_upper(word.chars[0]):
        return TITLE
    return UPPER if capitals == word.length else MIXED


cdef void recase(Buffer* lemma, Text word, int casing) noexcept nogil:
    """Give a lower-case lemma its capitals, and the word's own apostrophes."""
    cdef int i
    for i in range(min(lemma.length, word.length)):
        if word.chars[i] == CURLY_APOSTROPHE and lemma.chars[i] == APOSTROPHE:
            lemma.chars[i] = CURLY_APOSTROPHE
    if casing == LOWER:
        return
    for i in range(min(lemma.length, word.length if casing == MIXED else 1)):
        if is_upper(word.chars[i]) and to_lower(word.chars[i]) == lemma.chars[i]:
            lemma.chars[i] = word.chars[i]
        elif is_upper(word.chars[i]) or casing == TITLE:
            lemma.chars[i] = to_upper(lemma.chars[i])


cdef bint replace(Buffer* word, int at, Text old, Text new) noexcept nogil:
    """Put `new` in the place of `old`, if that is what the word has at `at`."""
    cdef int i, rest = word.length - at - old.length
    if at < 0 or rest < 0:
        return False
    for i in range(old.length):
        if word.chars[at + i] != old.chars[i]:
            return False
    memmove(word.chars + at + new.length, word.chars + at + old.length, rest * sizeof(Char))
    memcpy(word.chars + at, new.chars, new.length * sizeof(Char))
    word.length += new.length - old.length
    return True


def folded(str word not None):
    """A word of at most LONGEST_WORD letters in lower case, and its Casing."""
    cdef Char chars[<int>MAX_LENGTH]
    cdef Buffer lower
    PyUnicode_AsUCS4(word, chars, MAX_LENGTH, False)
    cdef int casing = fold(Text(&chars[0], len(word)), &lower)
    return to_str(lower.chars, lower.length), casing


def recased(str lemma not None, str word not None, int casing):
    cdef Char chars[<int>MAX_LENGTH]
    cdef Buffer out
    PyUnicode_AsUCS4(word, chars, MAX_LENGTH, False)
    PyUnicode_AsUCS4(lemma, out.chars, MAX_LENGTH, False)
    out.length = len(lemma)
    recase(&out, Text(&chars[0], len(word)), casing)
    return to_str(out.chars, out.length)


def extended(uint64_t key, str letters not None):
    """A key with some letters mixed in."""
    cdef Py_UCS4 letter
    for letter in letters:
        key = mix(key, letter)
    return key
