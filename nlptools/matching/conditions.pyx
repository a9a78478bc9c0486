"""Testing a word against the conditions of a token pattern."""

cimport cython
from libc.stdlib cimport calloc, free

from nlptools.core.memory cimport reserve
from nlptools.core.strings cimport mix
from nlptools.matching.words cimport value_key

from nlptools.core.token import Token

cdef enum:
    N_ANSWERS = 1 << 17

cdef uint64_t SEED = 0xB7E151628AED2A6AULL  # not that of words: no salt may be a word's key


@cython.final
cdef class Conditions:
    """Equality and membership compare keys. Any other condition is a Python predicate, which is
    asked once for each distinct value: a table of fixed size remembers its answers."""

    def __cinit__(self):
        self.predicates, self.salts, self.sources, self.members = [], {}, (), KeyMap()
        self.answers = <uint64_t*>calloc(N_ANSWERS, sizeof(uint64_t))
        if self.answers == NULL:
            raise MemoryError()

    def __dealloc__(self):
        free(self.checks)
        free(self.answers)

    cdef Test add(self, conditions) except *:
        cdef int first = len(self.predicates)
        cdef Check check
        for condition in sorted(conditions, key=lambda condition: not condition.by_key):
            salt = self.salts.setdefault(condition, mix(SEED, len(self.salts)))
            check = Check(PREDICATE, condition.source, condition.operator != "NOT_IN", salt)
            if condition.by_key:
                keys = [value_key(condition.source, value) for value in condition.operand]
                if len(keys) == 1:
                    check.method, check.key = ONE_VALUE, keys[0]
                else:
                    check.method = MANY_VALUES
                    for key in keys:
                        self.members.put(mix(check.key, key), 0)
            if condition.source not in self.sources:
                self.sources += (condition.source,)
            reserve(&self.checks, &self.room, len(self.predicates) + 1, sizeof(Check))
            self.checks[len(self.predicates)] = check
            self.predicates.append(condition.predicate())
        return Test(first, len(self.predicates))

    cdef bint ask(self, int check, Words words, int i) except -1:
        cdef uint64_t key = mix(self.checks[check].key, words.keys[self.checks[check].source][i])
        if self.checks[check].method == MANY_VALUES:
            return self.members.get(key) == 0
        # A key and its answer, the lowest bit, are stored in one step, so threads can share them.
        cdef uint64_t* slot = &self.answers[(key >> 1) % N_ANSWERS]
        cdef uint64_t answer = slot[0]
        if answer >> 1 != key >> 1:
            answer = key >> 1 << 1 | bool(self.predicates[check](Token(words.doc, words.first + i)))
            slot[0] = answer
        return answer & 1
