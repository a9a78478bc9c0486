"""A growing buffer of UTF-8, which writers fill without making Python strings."""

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

    cdef int text(self, str text) except -1:
        cdef bytes data
        cdef Char char
        try:
            data = text.encode()
        except UnicodeEncodeError:
            for letter in text:
                char = ord(letter)
                self.chars(&char, 1)
            return 0
        return self.copy(data, len(data))

    cdef bytes take(self):
        """Empty the buffer."""
        cdef bytes data = self.data[:self.size] if self.size else b""
        self.size = 0
        return data
