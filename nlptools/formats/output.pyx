"""A growing buffer of UTF-8, which writers fill without making Python strings."""

import re

cimport cython
from libc.stdlib cimport free


@cython.final
cdef class Output:
    def __dealloc__(self):
        free(self.data)

    cdef int number(self, size_t value) except -1:
        if value >= 10:
            self.number(value // 10)
        return self.byte(ord("0") + value % 10)

    cdef int chars(self, const Char* chars, Py_ssize_t length) except -1:
        """Append code points. A lone surrogate, which UTF-8 cannot hold, becomes U+FFFD."""
        cdef char* out = self.extend(4 * length)
        cdef Py_ssize_t i
        cdef int shift
        cdef Char char
        for i in range(length):
            char = chars[i]
            if char < 0x80:
                out[0] = char
            else:
                if 0xD800 <= char < 0xE000:
                    char = 0xFFFD
                shift = 6 if char < 0x800 else 12 if char < 0x10000 else 18
                out[0] = (0xC0 if shift == 6 else 0xE0 if shift == 12 else 0xF0) | char >> shift
                while shift:
                    out, shift = out + 1, shift - 6
                    out[0] = 0x80 | char >> shift & 0x3F
            out += 1
        self.size = out - self.data
        return 0

    cdef bytes take(self):
        """Empty the buffer."""
        cdef bytes data = self.data[:self.size] if self.size else b""
        self.size = 0
        return data


@cython.final
cdef class EncodedLabels:
    """The labels of a column as a writer spells them, each worked out once."""

    def __cinit__(self, encode):
        self.encode = encode

    cdef int use(self, Labels table) except -1:
        if table is not self.table:
            self.table, self.encoded = table, []
        if len(self.encoded) < len(table.names):
            self.encoded += [None] * (len(table.names) - len(self.encoded))
        return 0


cdef bytes utf8(str text):
    """Like `Output.chars`, for a Python string."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return re.sub("[\\ud800-\\udfff]", "\ufffd", text).encode()
