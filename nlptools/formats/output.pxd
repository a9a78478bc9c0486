cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from libc.string cimport memcpy, strlen

from nlptools.core.labels cimport Labels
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

    cdef inline int encoded(self, bytes data) except -1:
        return self.copy(PyBytes_AS_STRING(data), len(data))

    cdef int number(self, size_t value) except -1
    cdef int chars(self, const Char* chars, Py_ssize_t length) except -1
    cdef bytes take(self)


@cython.final
cdef class EncodedLabels:
    cdef object encode
    cdef Labels table
    cdef list encoded

    cdef int use(self, Labels table) except -1

    cdef inline bytes get(self, int number):
        data = self.encoded[number]
        if data is None:
            data = self.encoded[number] = self.encode(self.table.names[number])
        return <bytes>data


cdef bytes utf8(str text)
