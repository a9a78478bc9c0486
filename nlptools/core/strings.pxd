from libc.stdint cimport uint32_t, uint64_t

ctypedef uint32_t Char  # a code point


# Look-ups in the interpreter's constant Unicode tables, which need no GIL.
cdef extern from "Python.h" nogil:
    Char to_lower "Py_UNICODE_TOLOWER"(Char)
    Char to_upper "Py_UNICODE_TOUPPER"(Char)
    bint is_lower "Py_UNICODE_ISLOWER"(Char)
    bint is_upper "Py_UNICODE_ISUPPER"(Char)
    bint is_letter "Py_UNICODE_ISALPHA"(Char)
    bint is_digit "Py_UNICODE_ISDIGIT"(Char)
    bint is_space "Py_UNICODE_ISSPACE"(Char)

cdef extern from "Python.h":
    str PyUnicode_FromKindAndData(int kind, const void* data, Py_ssize_t size)
    Char* PyUnicode_AsUCS4(str text, Char* out, Py_ssize_t room, int terminate) except NULL


cdef inline str to_str(const Char* chars, Py_ssize_t length):
    return PyUnicode_FromKindAndData(sizeof(Char), chars, length)


cdef inline uint64_t mix(uint64_t key, uint64_t value) noexcept nogil:
    """Extend a hash by one value. Saved models depend on this: see HASH_VERSION."""
    key = (key ^ value) * 0x9E3779B97F4A7C15ULL
    return key ^ (key >> 29)


cdef inline uint64_t hash_chars(const Char* chars, Py_ssize_t length) noexcept nogil:
    cdef uint64_t key = 0x243F6A8885A308D3ULL
    cdef Py_ssize_t i
    for i in range(length):
        key = mix(key, chars[i])
    return key


cpdef uint64_t hash_text(str text) except? 0


cdef struct Entry:
    uint64_t key
    int value  # plus one, so that zeroed memory is empty


cdef class KeyMap:
    cdef Entry* entries
    cdef size_t mask
    cdef readonly Py_ssize_t size

    cdef inline Entry* slot(self, uint64_t key) noexcept nogil:
        cdef size_t i = key & self.mask
        while self.entries[i].value and self.entries[i].key != key:
            i = (i + 1) & self.mask
        return &self.entries[i]

    cdef inline int get(self, uint64_t key) noexcept nogil:
        return self.slot(key).value - 1

    cdef int resize(self, size_t room) except -1 nogil
    cpdef int put(self, uint64_t key, int value) except -1
