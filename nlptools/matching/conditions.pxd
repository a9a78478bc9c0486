from libc.stdint cimport uint64_t

from nlptools.core.strings cimport KeyMap
from nlptools.matching.words cimport Words


cdef enum Method:
    ONE_VALUE, MANY_VALUES, PREDICATE


cdef struct Check:
    Method method
    int source
    bint wanted
    uint64_t key  # of the one value; else a salt that tells this condition from the others


# The checks that a word must all pass.
cdef struct Test:
    int first, stop


cdef class Conditions:
    cdef Check* checks
    cdef Py_ssize_t room
    cdef list predicates
    cdef dict salts
    cdef tuple sources
    cdef KeyMap members
    cdef uint64_t* answers

    cdef Test add(self, conditions) except *
    cdef bint ask(self, int check, Words words, int i) except -1

    cdef inline bint passes(self, Test test, Words words, int i) except -1:
        cdef Check* check
        cdef int number
        for number in range(test.first, test.stop):
            check = &self.checks[number]
            if check.wanted != (words.keys[check.source][i] == check.key
                                if check.method == ONE_VALUE else self.ask(number, words, i)):
                return False
        return True
