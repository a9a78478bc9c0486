"""Pseudo-projective parsing with the head scheme (Nivre and Nilsson 2005).

The parser cannot build crossing arcs. For training they are lifted to a higher head, and their
label notes the relation of the true one; after parsing, that note leads them back down.
"""

import numpy as np

from libc.stdlib cimport abs

# How far a true head is looked for, which keeps the time linear.
cdef int REACH = 60
cdef int DEEPEST = 6


def lift(heads):
    """The heads of a tree without crossing arcs. Heads count from 0, and the root's is -1."""
    cdef int[::1] lifted = np.array(heads, np.intc)
    cdef int word, shortest = 0
    while shortest >= 0:
        shortest = -1
        for word in range(lifted.shape[0]):
            if crosses(lifted, word) and (
                    shortest < 0 or abs(lifted[word] - word) < abs(lifted[shortest] - shortest)):
                shortest = word
        if shortest >= 0:
            lifted[shortest] = lifted[lifted[shortest]]
    return [lifted[word] for word in range(lifted.shape[0])]


cdef bint crosses(const int[::1] heads, int word) noexcept:
    """Whether the word's arc spans one that is not under its head."""
    cdef int head = heads[word], between, above
    for between in range(min(word, head) + 1, max(word, head) if head >= 0 else 0):
        above = between
        while above != head and above >= 0:
            above = heads[above]
        if above < 0:
            return True
    return False


cdef void restore(int first, int stop, int* heads, const int* relations,
                  const int* wanted) noexcept nogil:
    """Move each word that wants a head with some relation down to the highest, then nearest, such
    word under its present head. The root's head lies before `first`; 0 wants nothing."""
    cdef int word, other, above, depth, rank, best, best_rank
    for word in range(first, stop):
        if not wanted[word] or heads[word] < first:
            continue
        best, best_rank = heads[word], (DEEPEST + 1) * (REACH + 1)
        for other in range(max(first, word - REACH), min(stop, word + REACH + 1)):
            if relations[other] != wanted[word]:
                continue
            above, depth = other, 0
            while above >= first and above != word and above != heads[word] and depth < DEEPEST:
                above, depth = heads[above], depth + 1
            rank = depth * (REACH + 1) + abs(other - word)
            if above == heads[word] and depth > 0 and rank < best_rank:
                best, best_rank = other, rank
        heads[word] = best


def restored(heads, relations, wanted):
    """The reverse of `lift`, given each word's relation and that of its true head, or None."""
    numbers = {name: number for number, name in enumerate({None: 0} | dict.fromkeys(relations))}
    cdef int[:, ::1] rows = np.array([heads, [numbers[name] for name in relations],
                                      [numbers.get(name, 0) for name in wanted]], np.intc)
    if not all([-1 <= head < len(heads) for head in heads]):
        raise ValueError("a head is outside the sentence")
    if heads:
        restore(0, rows.shape[1], &rows[0, 0], &rows[1, 0], &rows[2, 0])
    return list(rows[0])
