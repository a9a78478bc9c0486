cimport cython
from libc.string cimport memcpy, strlen

from nlptools.core.memory cimport reserve
from nlptools.core.strings cimport Char


@cython.final
cdef class Output:
    cdef char* data
    cdef Py_ssize_t size, room

    cdef inline char* extend(self, Py_ssize_t length) except NULL:
        """Make room for `length` more bytes, and give their place."""
        if self.size + length >= self.room:
            reserve(&self.data, &self.room, self.size + length + 1, 1)
        self.size += length
        return self.data + self.size - length

    cdef inline int byte(self, char value) except -1:
        self.extend(1)[0] = value
        return 0

    cdef inline int copy(self, const char* data, Py_ssize_t length) except -1:
        memcpy(self.extend(length), data, length)
        return 0

    cdef inline int literal(self, const char* data) except -1:
        return self.copy(data, strlen(data))

    cdef int number(self, size_t value) except -1
    cdef int chars(self, const Char* chars, Py_ssize_t length) except -1
    cdef int text(self, str text) except -1
    cdef bytes take(self)
