"""Guessing a lemma: the word's first and last letters propose edits, and known lemmas judge."""

import numpy as np

cimport cython
from libc.string cimport memcpy

from nlptools.core.strings cimport Char, mix
from nlptools.preprocessing.lemmatization.spelling cimport MAX_LENGTH, Text, key_map, replace

cdef int VOTERS = 2  # how many of a word's tags have a say
cdef int VOWEL_REACH = 8  # how far before the ending a vowel may change
cdef int SHORTEST_HEAD = 4
cdef float HEAD_WEIGHT = 0.25
cdef int LONGEST_EVIDENCE = 10  # letters of a known lemma that count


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
        cdef Buffer stem
        cdef const int* front
        cdef float best = 0
        cdef int i, at
        self.front.vote(word, tags, n_tags, &fronts)
        self.back.vote(word, tags, n_tags, &backs)
        copy(word, out)
        for i in range(fronts.size):
            front = &self.front.edits[fronts.edits[i], 0]  # a FrontEdit, with strings as numbers
            copy(word, &stem)
            for at in range(front[0], word.length if front[0] else 1):
                if replace(&stem, at, self.strings.get(front[1]), self.strings.get(front[2])):
                    best = self.try_endings(&stem, fronts.shares[i], &backs, word_class, best, out)
                    copy(word, &stem)

    cdef float try_endings(self, const Buffer* stem, float share, const Votes* backs,
                           int word_class, float best, Buffer* out) noexcept nogil:
        """Write any lemma that scores better than `best`, and give the best score."""
        cdef Buffer lemma
        cdef float score
        cdef int i
        for i in range(backs.size):
            score = share * backs.shares[i]
            if score * (1 + evidence(LONGEST_EVIDENCE)) <= best:
                continue
            copy(stem, &lemma)
            if self.edit_back(&lemma, &self.back.edits[backs.edits[i], 0]):
                if score * (1 + evidence(lemma.length)) > best:
                    score *= self.familiarity(&lemma, word_class)
                if score > best:
                    best = score
                    copy(&lemma, out)
        return best

    cdef bint edit_back(self, Buffer* word, const int* edit) noexcept nogil:
        """Apply a BackEdit if it fits."""
        cdef Text old = self.strings.get(edit[0]), new = self.strings.get(edit[1])
        cdef Text vowels = self.strings.get(edit[2])
        cdef int at, last
        if not replace(word, word.length - old.length, old, new):
            return False
        if vowels.length == 0:
            return word.length > 0
        last = word.length - new.length - vowels.length
        for at in range(last, last - VOWEL_REACH, -1):
            if replace(word, at, vowels, self.strings.get(edit[3])):
                return word.length > 0
        return False

    cdef float familiarity(self, const Buffer* lemma, int word_class) noexcept nogil:
        """How much likelier a lemma is for being known, or for ending in a known head. A short
        one may be known by chance. Hashing from the end finds both in one pass."""
        cdef uint64_t keys[4 * <int>MAX_LENGTH + 1]
        cdef int length
        keys[0] = word_class + 1
        for length in range(lemma.length):
            keys[length + 1] = mix(keys[length], lemma.chars[lemma.length - 1 - length])
        if self.lemmas.get(keys[lemma.length]) >= 0:
            return 1 + evidence(lemma.length)
        for length in range(lemma.length - 1, SHORTEST_HEAD - 1, -1):
            if self.lemmas.get(keys[length]) >= 0:
                return 1 + HEAD_WEIGHT * evidence(length)
        return 1


cdef inline float evidence(int length) noexcept nogil:
    length = min(length, LONGEST_EVIDENCE)
    return length * length


cdef inline void copy(const Buffer* source, Buffer* target) noexcept nogil:
    target.length = source.length
    memcpy(target.chars, source.chars, source.length * sizeof(Char))
