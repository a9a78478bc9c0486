"""The lemma of a tagged word: an exception if it has one, else a guess, in the tag's casing."""

import numpy as np

cimport cython
from libc.string cimport memcpy

from nlptools.core.strings cimport Char, PyUnicode_AsUCS4, hash_chars, hash_text, mix, to_str
from nlptools.preprocessing.lemmatization.spelling cimport (
    MAX_LENGTH, MIXED, N_CASINGS, fold, key_map, recase)

cdef uint32_t NO_LABEL = hash_text("")


@cython.final
cdef class Rules:
    """A lemmatizer's tables. A row of `tag_facts` has the lemma's Casing for each Casing of a
    word (-1 if that was never seen), and then the tag's word class."""

    def __cinit__(self, arrays, Strings strings not None):
        self.strings, self.guesser = strings, Guesser(arrays, strings)
        self.tag_facts = arrays["tag_facts"]
        self.tags = key_map(arrays["tag_keys"], np.arange(len(self.tag_facts), dtype=np.intc))
        self.exceptions = key_map(arrays["exception_keys"], arrays["exception_lemmas"])

    def lemma(self, str word not None, upos=None, xpos=None, feats=None):
        cdef Char chars[<int>MAX_LENGTH]
        cdef Buffer out
        if len(word) > MAX_LENGTH:
            return word
        PyUnicode_AsUCS4(word, chars, MAX_LENGTH, False)
        self.find(Text(&chars[0], len(word)), self.relevant(hashed(upos, xpos, feats)), &out)
        return to_str(out.chars, out.length)

    cdef Tags relevant(self, Tags tags) noexcept nogil:
        """The tags less any features that nothing was learnt about, so that caches need less."""
        if self.tags.get(tag_key(tags.upos, tags.xpos, tags.feats)) < 0:
            tags.feats = NO_LABEL
        return tags

    cdef void find(self, Text word, Tags tags, Buffer* out) noexcept nogil:
        """The word has at most MAX_LENGTH letters."""
        cdef uint64_t keys[4]
        cdef Buffer lower
        cdef int i, row, casing = -1, word_class = -1, n_keys = back_off(tags, keys)
        cdef int written = fold(word, &lower)
        for i in range(n_keys):
            row = self.tags.get(keys[i])
            if row >= 0 and casing < 0:
                casing = self.tag_facts[row, written]
            if row >= 0 and word_class < 0:
                word_class = self.tag_facts[row, <int>N_CASINGS]
        cdef uint64_t exact = hash_chars(word.chars, word.length)
        cdef uint64_t any_case = hash_chars(lower.chars, lower.length)
        for i in range(n_keys):
            if self.look_up(word_key(keys[i], exact, True), out):
                return
            if self.look_up(word_key(keys[i], any_case, False), out):
                break
        else:
            self.guesser.guess(&lower, keys, n_keys, word_class, out)
        recase(out, word, MIXED if casing < 0 else casing)

    cdef bint look_up(self, uint64_t key, Buffer* out) noexcept nogil:
        cdef int number = self.exceptions.get(key)
        if number < 0:
            return False
        cdef Text lemma = self.strings.get(number)
        out.length = lemma.length
        memcpy(out.chars, lemma.chars, lemma.length * sizeof(Char))
        return True


cdef int back_off(Tags tags, uint64_t* keys) noexcept nogil:
    """The keys of ever less of a word's tags: all, less the features, XPOS alone, UPOS alone."""
    cdef int size = 0
    if tags.feats != NO_LABEL:
        keys[0] = tag_key(tags.upos, tags.xpos, tags.feats)
        size = 1
    keys[size] = tag_key(tags.upos, tags.xpos, NO_LABEL)
    if tags.upos == NO_LABEL or tags.xpos == NO_LABEL:
        return size + 1
    keys[size + 1] = tag_key(NO_LABEL, tags.xpos, NO_LABEL)
    keys[size + 2] = tag_key(tags.upos, NO_LABEL, NO_LABEL)
    return size + 3


cdef inline uint64_t tag_key(uint32_t upos, uint32_t xpos, uint32_t feats) noexcept nogil:
    return mix(mix(mix(1, upos), xpos), feats)


cdef inline uint64_t word_key(uint64_t tag, uint64_t word, bint exact) noexcept nogil:
    return mix(tag + exact, word)


cdef Tags hashed(upos, xpos, feats):
    return Tags(hash_text(upos or ""), hash_text(xpos or ""), hash_text(feats or ""))


def key_of_tag(upos, xpos, feats):
    cdef Tags tags = hashed(upos, xpos, feats)
    return tag_key(tags.upos, tags.xpos, tags.feats)


def key_of_exception(uint64_t tag, str word not None, bint exact):
    """An exact exception is for one spelling; any other is in lower case, and for all."""
    return word_key(tag, hash_text(word), exact)
