"""What features can see of a word. Each attribute is an atom: a hash or a small number."""

import numpy as np

cimport cython
from libc.stdlib cimport calloc, free

from nlptools.core.strings cimport (
    PyUnicode_AsUCS4, hash_chars, hash_text, is_digit, is_letter, is_lower, is_upper, mix, to_lower,
    to_str, to_upper)

SPELLED = ("form", "lower", "shape", "length", "prefix1", "prefix2", "prefix3", "prefix4",
           "suffix1", "suffix2", "suffix3", "suffix4", "suffix5")
FROM_LEXICON = ("brown6", "brown10", "brown", "coarse_class", "fine_class", "other_case", "casing")
FROM_TAGS = ("upos", "xpos", "tag", "feats", "case", "agreement")
ATTRIBUTES = (*SPELLED, *FROM_LEXICON, "style", *FROM_TAGS)

cdef int CACHE_SIZE = 1 << 16  # `slot` takes 16 bits of a key
cdef int SHORTEST_HEAD = 4  # of a compound


def usable(templates, lexicon):
    """The templates, less those that need a lexicon if there is none."""
    missing = FROM_LEXICON if lexicon is None else ()
    return [name for name in templates
            if not any([atom.partition("(")[0] in missing for atom in name.split()])]


cdef inline Char fold(Char char) noexcept nogil:
    """Lower case, with typographic quotation marks and dashes as a keyboard has them."""
    if char < 128:
        return char + 32 if c"A" <= char <= c"Z" else char
    if 0x2018 <= char <= 0x201B:
        return c"'"
    if 0x201C <= char <= 0x201F or char == 0xAB or char == 0xBB:
        return c'"'
    return c"-" if 0x2010 <= char <= 0x2015 else to_lower(char)


cdef inline Char shape_of(Char char) noexcept nogil:
    if is_letter(char):
        return c"X" if is_upper(char) else c"x"
    return c"d" if is_digit(char) else fold(char) if char < 0x2600 else c"*"


cdef int spell(Attribute attribute, const Char* chars, int length, Char* out) noexcept nogil:
    """Write out one of the SPELLED attributes of a word, and return its length."""
    cdef int i, first = 0, n = 0
    cdef Char shape
    if attribute == LENGTH:
        out[0] = c"0" + min(length if length < 5 else 3 + length // 3, 9)
        return 1
    if attribute == SHAPE:  # Xxx, d.dd: runs are cut to two
        for i in range(length):
            shape = shape_of(chars[i])
            if n < 8 and not (n >= 2 and out[n - 1] == shape and out[n - 2] == shape):
                out[n] = shape
                n += 1
        return n
    if attribute >= SUFFIX1:
        first = max(0, length - 1 - <int>(attribute - SUFFIX1))
    elif attribute >= PREFIX1:
        length = min(length, 1 + <int>(attribute - PREFIX1))
    n = min(length - first, <int>MAX_SPELLED)
    for i in range(n):
        out[i] = chars[first + i] if attribute == FORM else fold(chars[first + i])
    return n


def spelled(str word not None):
    """The SPELLED attributes of a word as strings. Their hashes are the word's atoms."""
    cdef Char[<int>MAX_SPELLED] out
    cdef Char[::1] chars = np.zeros(len(word) + 1, np.uint32)
    PyUnicode_AsUCS4(word, &chars[0], len(word), False)
    return [to_str(out, spell(<Attribute><int>attribute, &chars[0], len(word), out))
            for attribute in range(len(SPELLED))]


@cython.final
cdef class WordTypes:
    """A cache of fixed size for the attributes that depend on the word alone."""

    def __cinit__(self, lexicon):
        self.cache = <WordType*>calloc(CACHE_SIZE, sizeof(WordType))
        if self.cache == NULL:
            raise MemoryError()
        if lexicon is not None:
            self.known, self.log_probs = lexicon.keys, lexicon.log_probs
            self.clusters, self.classes = lexicon.clusters, lexicon.classes
            self.paths = np.array([[hash_text(path[:bits]) for bits in (6, 10, None)]
                                   for path in lexicon.paths], np.uint64).astype(np.uint32)

    def __dealloc__(self):
        free(self.cache)

    cdef void describe(self, const Char* chars, int length, WordType* out) noexcept nogil:
        cdef Char[<int>MAX_SPELLED] text
        cdef int attribute, size
        for attribute in range(BROWN6):
            size = spell(<Attribute>attribute, chars, length, text)
            out.atoms[attribute] = hash_chars(text, size)
        out.lower_case = length > 0 and is_lower(chars[0])
        out.upper_case = length > 0 and is_upper(chars[0])
        if self.known is not None:
            self.look_up(chars, length if length <= MAX_SPELLED else 0, out.atoms)

    cdef void look_up(self, const Char* chars, int length, uint32_t* atoms) noexcept nogil:
        """An unknown word borrows from its other case, else from its longest known ending."""
        cdef bint capital = length > 0 and is_upper(chars[0])
        cdef int entry = self.known.get(hash_chars(chars, length))
        cdef int lower = self.find(chars, length, False), title = self.find(chars, length, True)
        cdef int other = lower if capital else title
        cdef int start = 2, casing, i
        # How much more often it is written with a capital than without, in steps.
        if lower >= 0 and title >= 0:
            casing = 8 + <int>max(-4, min(4, (self.log_probs[title] - self.log_probs[lower]) / 1.2))
        else:
            casing = 1 + (lower >= 0) + 2 * (title >= 0)
        if entry < 0:
            entry, casing = lower if lower >= 0 else title, casing + 16
        while entry < 0 and start + SHORTEST_HEAD <= length:
            entry, casing = self.find(chars + start, length - start, capital), casing | 32
            start += 1

        atoms[<int>CASING] = casing + 64 * (entry < 0) + 128 * capital
        atoms[<int>OTHER_CASE] = 1 if other < 0 else self.paths[self.clusters[other], 2]
        for i in range(3):
            atoms[BROWN6 + i] = 1 if entry < 0 else self.paths[self.clusters[entry], i]
        for i in range(2):
            atoms[COARSE_CLASS + i] = 1 if entry < 0 else 2 + self.classes[entry, i]

    cdef int find(self, const Char* chars, int length, bint capital) noexcept nogil:
        """The lexicon's entry for the word in lower case, or with only a first capital."""
        cdef uint64_t key = hash_chars(NULL, 0)
        cdef int i
        for i in range(length):
            key = mix(key, to_upper(chars[i]) if capital and i == 0 else fold(chars[i]))
        return self.known.get(key)
