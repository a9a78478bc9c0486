"""Looking phrases up by the hash of their words.

From each word we extend a hash for as long as some phrase goes on. A table of all beginnings would
outgrow the processor's cache, so a Bloom filter (Bloom 1970) stands in for it. Its rare false
alarms only cost time, since the table of whole phrases has the last word.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from nlptools.core.strings cimport KeyMap, mix
from nlptools.learning.simd cimport prefetch
from nlptools.matching.matches cimport Matches
from nlptools.matching.words cimport Source, Words

cdef enum:
    AHEAD = 8  # words: their part of the filter is fetched before we get there


# Which bits of a hash choose its marks in the filter.
cdef enum Mark:
    GOES_ON = 28
    ENDS = 46


cdef inline uint64_t marks(uint64_t key, Mark mark) noexcept:
    key >>= <int>mark
    return 1ULL << (key & 63) | 1ULL << (key >> 6 & 63) | 1ULL << (key >> 12 & 63)


@cython.final
cdef class PhraseSearch:
    """Compiled phrases, which threads share."""

    cdef uint64_t* filter
    cdef size_t mask
    cdef KeyMap numbers
    cdef list labels_of  # for each distinct phrase, the numbers of its labels
    cdef list labels
    cdef Source source
    cdef int shortest  # phrase, in words

    def __cinit__(self, dict phrases not None, Source source):
        cdef uint64_t key
        cdef Py_ssize_t length
        self.numbers, self.labels_of = KeyMap(), []
        self.labels, self.source = list(phrases), source
        lengths = [len(phrase) for group in phrases.values() for phrase in group]
        self.shortest = min(lengths, default=1)
        # Every phrase has a mark for each word but its first, and one at least.
        n_marks = sum(lengths) - len(lengths) + lengths.count(1)
        self.mask = (1 << max(10, (n_marks // 4).bit_length())) - 1
        self.filter = <uint64_t*>calloc(self.mask + 1, sizeof(uint64_t))
        if self.filter == NULL:
            raise MemoryError()
        for label, group in enumerate(phrases.values()):
            for phrase in group:
                key = 0
                for length, word in enumerate(phrase, 1):
                    key = mix(key, word)
                    if 1 < length < len(phrase):
                        self.filter[key & self.mask] |= marks(key, GOES_ON)
                self.filter[key & self.mask] |= marks(key, ENDS)
                if self.numbers.get(key) < 0:
                    self.numbers.put(key, len(self.labels_of))
                    self.labels_of.append([])
                labels = self.labels_of[self.numbers.get(key)]
                if not labels or labels[len(labels) - 1] != label:
                    labels.append(label)

    def __dealloc__(self):
        free(self.filter)

    cdef inline bint has(self, uint64_t key, Mark mark) noexcept:
        return marks(key, mark) & ~self.filter[key & self.mask] == 0

    def __call__(self, target):
        cdef Words words = Words.__new__(Words, target, ())
        cdef Matches matches = Matches.__new__(Matches, words)
        cdef uint64_t key
        cdef int first, i, number
        words.read(self.source)
        cdef uint64_t* keys = words.keys[<int>self.source]
        for first in range(words.size):
            if first + AHEAD + 1 < words.size:
                key = mix(mix(0, keys[first + AHEAD]), keys[first + AHEAD + 1])
                prefetch(&self.filter[key & self.mask])
            key = 0
            for i in range(first, words.size):
                key = mix(key, keys[i])
                if (i - first + 1 >= self.shortest and self.has(key, ENDS)
                        and (number := self.numbers.get(key)) >= 0):
                    for label in <list>self.labels_of[number]:
                        matches.add(first, i + 1, label)
                # In a long list nearly any word starts a phrase, so we ask only from the second.
                if i > first and not self.has(key, GOES_ON):
                    break
        return matches.spans(self.labels)
