"""The matches of one search, kept as integers until the end."""

cimport cython
from libc.stdlib cimport free, qsort

from nlptools.core.memory cimport reserve

from nlptools.core.span import Span


@cython.final
cdef class Matches:
    def __cinit__(self, Words words not None):
        self.words = words

    def __dealloc__(self):
        free(self.items)

    cdef int add(self, int first, int stop, int label) except -1:
        check_count(self.size + 1, self.words)
        reserve(&self.items, &self.room, max(16, self.size + 1), sizeof(Match))
        self.items[self.size] = Match(first, stop, label)
        self.size += 1
        return 0

    cdef list spans(self, list labels):
        """Each match once, in the order of first word, last word and label."""
        cdef Match* items = self.items
        cdef Py_ssize_t i
        if self.size > 1:
            qsort(items, self.size, sizeof(Match), compare)
        return [new_span(Span, self.words, items[i].first, items[i].stop, labels[items[i].label])
                for i in range(self.size) if i == 0 or compare(&items[i - 1], &items[i])]


cdef int compare(const void* one, const void* other) noexcept nogil:
    cdef const Match* a = <const Match*>one
    cdef const Match* b = <const Match*>other
    return a.first - b.first or a.stop - b.stop or a.label - b.label


cdef int check_count(Py_ssize_t count, Words words) except -1:
    """A loose pattern can match every pair of words: refuse before memory runs out."""
    cdef Py_ssize_t limit = 1_000_000 + 50 * <Py_ssize_t>words.size
    if count > limit:
        raise ValueError(f"more than {limit:,} matches in {words.size:,} words: narrow the "
                         "patterns, search sentence by sentence, or give a Matcher greedy='FIRST'")
    return 0


cdef object new_span(type kind, Words words, int first, int stop, label):
    """A Span of words that are known to exist. Its constructor would cost more than the search."""
    span = kind.__new__(kind)
    span.doc, span.first, span.stop = words.doc, words.first + first, words.first + stop
    span.label, span.subtype, span.confidence = label, None, None
    return span
