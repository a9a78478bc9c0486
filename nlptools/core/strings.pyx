"""Strings as kernels see them: arrays of code points, known by a 64-bit hash."""

cimport cython
from libc.stdlib cimport calloc, free

HASH_VERSION = 1


cpdef uint64_t hash_text(str text) except? 0:
    cdef uint64_t key = hash_chars(NULL, 0)
    cdef Py_UCS4 char
    for char in text:
        key = mix(key, char)
    return key


@cython.final
cdef class KeyMap:
    """A map from hashes to numbers that kernels read without the GIL. Missing keys give -1."""

    def __cinit__(self):
        self.resize(16)

    def __dealloc__(self):
        free(self.entries)

    @staticmethod
    def of_lines(str lines not None):
        """Map the hash of each line, which must end in a line feed, to its number."""
        cdef KeyMap keys = KeyMap()
        cdef uint64_t key = hash_chars(NULL, 0)
        cdef int number = 0
        cdef Py_UCS4 char
        keys.resize(<size_t>2 << lines.count("\n").bit_length())
        for char in lines:
            if char == "\n":
                keys.put(key, number)
                key = hash_chars(NULL, 0)
                number += 1
            else:
                key = mix(key, char)
        return keys

    def find(self, str text not None):
        return self.get(hash_text(text))

    cpdef int put(self, uint64_t key, int value) except -1:
        if 2 * <size_t>self.size > self.mask:
            self.resize(2 * (self.mask + 1))
        cdef Entry* entry = self.slot(key)
        self.size += entry.value == 0
        entry[0] = Entry(key, value + 1)
        return 0

    cdef int resize(self, size_t room) except -1 nogil:
        cdef Entry* old = self.entries
        cdef size_t i, old_room = self.mask + 1 if old else 0
        cdef Entry* entries = <Entry*>calloc(room, sizeof(Entry))
        if entries == NULL:
            with gil:
                raise MemoryError()
        self.entries, self.mask = entries, room - 1
        for i in range(old_room):
            if old[i].value:
                self.slot(old[i].key)[0] = old[i]
        free(old)
        return 0
