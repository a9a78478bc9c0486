"""The exchange algorithm for word classes (Martin, Liermann and Ney 1998).

Under a class bigram model, the log likelihood of a text is, but for a constant,

    sum over a, b of f(pairs[a, b]) - 2 * sum over a of f(sizes[a]),  where f(n) = n log n,

`pairs` counts the bigrams of classes and `sizes` their words. Each word in turn is taken out of
its class and put where the likelihood gains most.
"""

import numpy as np

cimport cython
from libc.math cimport log

cdef enum:
    TABLE_SIZE = 1 << 16

cdef double[TABLE_SIZE] TABLE
cdef int count
for count in range(1, TABLE_SIZE):
    TABLE[count] = count * log(count)


cdef inline double f(int n) noexcept nogil:
    return TABLE[n] if n < TABLE_SIZE else n * log(n)


cdef inline double growth(int n, int more) noexcept nogil:
    return f(n + more) - f(n)


@cython.final
cdef class Side:
    """The words on one side of each word, and the classes on that side of the word in hand."""

    cdef const int[::1] starts, neighbours, counts  # a sparse matrix, by rows
    cdef int[:, ::1] pairs  # by the neighbour's class, then the word's
    cdef int[::1] by_class, seen  # `seen` lists the classes whose count is not zero
    cdef int n_seen

    def __init__(self, words, neighbours, counts, classes, n_classes):
        order = np.argsort(words, kind="stable")
        self.starts = np.searchsorted(words[order], np.arange(len(classes) + 1)).astype(np.intc)
        self.neighbours, self.counts = neighbours[order], counts[order]
        pairs = np.zeros((n_classes, n_classes), np.intc)
        np.add.at(pairs, (classes[neighbours], classes[words]), counts)
        self.pairs = pairs
        self.by_class, self.seen = np.zeros((2, n_classes), np.intc)

    cdef int gather(self, int word, const int* classes) noexcept nogil:
        """Count the other words beside a word by class. Return how often it is beside itself."""
        cdef int i, beside, repeats = 0
        for i in range(self.n_seen):
            self.by_class[self.seen[i]] = 0
        self.n_seen = 0
        for i in range(self.starts[word], self.starts[word + 1]):
            if self.neighbours[i] == word:
                repeats += self.counts[i]
                continue
            beside = classes[self.neighbours[i]]
            if self.by_class[beside] == 0:
                self.seen[self.n_seen] = beside
                self.n_seen += 1
            self.by_class[beside] += self.counts[i]
        return repeats

    cdef void add(self, Side opposite, int target, int sign) noexcept nogil:
        """Add the gathered counts to a class, or take them from it."""
        cdef int i, beside
        for i in range(self.n_seen):
            beside = self.seen[i]
            self.pairs[beside, target] += sign * self.by_class[beside]
            opposite.pairs[target, beside] += sign * self.by_class[beside]

    cdef void score(self, double* gains, int n_targets) noexcept nogil:
        """Add what each class would gain from the gathered counts. Most time is spent here."""
        cdef int i, target, more
        cdef const int* row
        for i in range(self.n_seen):
            row, more = &self.pairs[self.seen[i], 0], self.by_class[self.seen[i]]
            for target in range(n_targets):
                gains[target] += growth(row[target], more)


@cython.final
cdef class Exchange:
    """Words in classes. They move only into the first `n_targets` classes, and leave none empty.

    The bigrams must be those of a text that ends with its first word, so that each word has as
    many neighbours on its left as on its right.
    """

    cdef Side left, right
    cdef int[::1] assigned, frequencies, sizes
    cdef double[::1] gains
    cdef int n_targets

    def __init__(self, firsts, seconds, counts, classes, int n_targets):
        firsts, seconds, counts, classes = [
            np.array(array, np.intc) for array in (firsts, seconds, counts, classes)]
        n_words, n_classes = len(classes), classes.max() + 1
        frequencies = np.bincount(firsts, counts, n_words)
        if not np.array_equal(frequencies, np.bincount(seconds, counts, n_words)):
            raise ValueError("each word must start as many bigrams as it ends")
        if not (0 < n_targets <= n_classes and counts.min() > 0 and frequencies.sum() < 2 ** 30):
            raise ValueError("the number of classes or a count is out of range")
        self.sizes = np.bincount(classes, frequencies).astype(np.intc)
        self.frequencies, self.assigned = frequencies.astype(np.intc), classes
        self.left = Side(seconds, firsts, counts, classes, n_classes)
        self.right = Side(firsts, seconds, counts, classes, n_classes)
        self.gains, self.n_targets = np.zeros(n_targets), n_targets

    @property
    def classes(self):
        return np.array(self.assigned)

    @property
    def pairs(self):
        return np.array(self.left.pairs)

    def improve(self, int start, int stop):
        """Move each of a range of words to its best class."""
        cdef int word
        if start < 0 or stop > len(self.assigned):
            raise IndexError(f"there are no words {start} to {stop}")
        with nogil:
            for word in range(start, stop):
                self.move(word)

    cdef void move(self, int word) noexcept nogil:
        cdef int old = self.assigned[word], repeats
        if old < self.n_targets and self.sizes[old] == self.frequencies[word]:
            return
        repeats = self.left.gather(word, &self.assigned[0])
        self.right.gather(word, &self.assigned[0])
        self.add(word, repeats, old, -1)
        self.assigned[word] = self.best_class(word, repeats)
        self.add(word, repeats, self.assigned[word], 1)

    cdef void add(self, int word, int repeats, int target, int sign) noexcept nogil:
        self.left.add(self.right, target, sign)
        self.right.add(self.left, target, sign)
        self.left.pairs[target, target] += sign * repeats
        self.right.pairs[target, target] += sign * repeats
        self.sizes[target] += sign * self.frequencies[word]

    cdef int best_class(self, int word, int repeats) noexcept nogil:
        cdef int target, inner, before, after, best = 0
        for target in range(self.n_targets):
            # Bigrams within the class grow from both sides at once, which `score` cannot see.
            inner = self.left.pairs[target, target]
            before, after = self.left.by_class[target], self.right.by_class[target]
            self.gains[target] = -2 * growth(self.sizes[target], self.frequencies[word])
            if repeats or (before and after):
                self.gains[target] += (growth(inner, before + after + repeats)
                                       - growth(inner, before) - growth(inner, after))
        self.left.score(&self.gains[0], self.n_targets)
        self.right.score(&self.gains[0], self.n_targets)
        for target in range(self.n_targets):
            if self.gains[target] > self.gains[best]:
                best = target
        return best
