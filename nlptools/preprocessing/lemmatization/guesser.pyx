"""Guessing a lemma: the word's first and last letters propose edits, and known lemmas judge."""

import numpy as np

cimport cython
from libc.string cimport memcpy

from nlptools.core.strings cimport Char, mix
from nlptools.preprocessing.lemmatization.spelling cimport Text, key_map, replace

cdef int VOTERS = 2  # how many of a word's tags have a say
cdef int VOWEL_REACH = 8  # how far before the ending a vowel may change
cdef int SHORTEST_HEAD = 4
cdef float KNOWN = 30  # how much likelier a lemma is for being known
cdef float KNOWN_HEAD = 1.5  # and for each letter of a known lemma that it ends in

def tune(a, b):
    global KNOWN, KNOWN_HEAD
    KNOWN, KNOWN_HEAD = a, b


@cython.final
cdef class AffixTrees:
    """For each tag a tree of affixes. A node points to a run of `choices`, rows of an edit and
    its share of 65,535, which ends with a share of 0."""

    def __cinit__(self, arrays, str side):
        self.nodes = key_map(arrays[f"{side}_keys"], arrays[f"{side}_nodes"])
        self.choices, self.edits = arrays[f"{side}_choices"], arrays[f"{side}_edits"]
        self.from_end = side == "back"

    cdef void vote(self, const Buffer* word, const uint64_t* tags, int n_tags,
                   Votes* votes) noexcept nogil:
        """Add up the choices of the word's longest known affix under its most specific tags."""
        cdef int tag, i, row, longer, voters = 0
        cdef uint64_t key
        votes.size = 0
        for tag in range(n_tags):
            key = tags[tag]
            row = self.nodes.get(key)
            if row < 0:
                continue
            for i in range(word.length):
                key = mix(key, word.chars[word.length - 1 - i if self.from_end else i])
                longer = self.nodes.get(key)
                if longer < 0:
                    break
                row = longer
            while self.choices[row, 1]:
                add_vote(votes, self.choices[row, 0], self.choices[row, 1])
                row += 1
            voters += 1
            if voters == VOTERS:
                break


cdef inline void add_vote(Votes* votes, int edit, float share) noexcept nogil:
    cdef int i
    for i in range(votes.size):
        if votes.edits[i] == edit:
            votes.shares[i] += share
            return
    if votes.size < MAX_VOTES:
        votes.edits[votes.size], votes.shares[votes.size] = edit, share
        votes.size += 1


@cython.final
cdef class Guesser:
    """Lemmas of lower-case words. `Lemmatizer.from_parts` has checked the arrays."""

    def __cinit__(self, arrays, Strings strings not None):
        self.strings = strings
        self.front, self.back = AffixTrees(arrays, "front"), AffixTrees(arrays, "back")
        self.lemmas = key_map(arrays["lemma_keys"], np.zeros(len(arrays["lemma_keys"]), np.intc))

    cdef void guess(self, const Buffer* word, const uint64_t* tags, int n_tags, int word_class,
                    Buffer* out) noexcept nogil:
        """Try each pair of a front and a back edit. If none fits, the word is its own lemma."""
        cdef Votes fronts, backs
        cdef Buffer lemma
        cdef float score, best = 0
        cdef int i, j
        self.front.vote(word, tags, n_tags, &fronts)
        self.back.vote(word, tags, n_tags, &backs)
        copy(word, out)
        for i in range(fronts.size):
            for j in range(backs.size):
                score = fronts.shares[i] * backs.shares[j]
                if score * KNOWN <= best:
                    continue
                copy(word, &lemma)
                if not self.edit(&lemma, fronts.edits[i], backs.edits[j]):
                    continue
                if fronts.size * backs.size > 1:
                    score *= self.familiarity(&lemma, word_class)
                if score > best:
                    best = score
                    copy(&lemma, out)

    cdef bint edit(self, Buffer* word, int front, int back) noexcept nogil:
        """Apply a FrontEdit and a BackEdit, whose fields are numbers of strings, if they fit."""
        cdef const int* start = &self.front.edits[front, 0]
        cdef const int* end = &self.back.edits[back, 0]
        cdef Text old = self.strings.get(end[0]), new = self.strings.get(end[1])
        cdef Text vowels = self.strings.get(end[2])
        cdef int at, last
        if not (replace(word, start[0], self.strings.get(start[1]), self.strings.get(start[2]))
                and replace(word, word.length - old.length, old, new)):
            return False
        if vowels.length == 0:
            return word.length > 0
        last = word.length - new.length - vowels.length
        for at in range(last, last - VOWEL_REACH, -1):
            if replace(word, at, vowels, self.strings.get(end[3])):
                return word.length > 0
        return False

    cdef float familiarity(self, const Buffer* lemma, int word_class) noexcept nogil:
        """Lemmas are hashed from their end, so that one pass also finds a compound's head."""
        cdef uint64_t key = word_class + 1
        cdef int length, head = 0
        for length in range(1, lemma.length + 1):
            key = mix(key, lemma.chars[lemma.length - length])
            if (length >= SHORTEST_HEAD or length == lemma.length) and self.lemmas.get(key) >= 0:
                head = length
        return KNOWN if head == lemma.length else min(1 + KNOWN_HEAD * head, KNOWN)


cdef inline void copy(const Buffer* source, Buffer* target) noexcept nogil:
    target.length = source.length
    memcpy(target.chars, source.chars, source.length * sizeof(Char))
