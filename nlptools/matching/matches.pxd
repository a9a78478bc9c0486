from nlptools.matching.words cimport Words


cdef struct Match:
    int first, stop, label


cdef class Matches:
    cdef Words words
    cdef Match* items
    cdef Py_ssize_t size, room

    cdef int add(self, int first, int stop, int label) except -1
    cdef list spans(self, list labels)


cdef int check_count(Py_ssize_t count, Words words) except -1
cdef object new_span(type kind, Words words, int first, int stop, label)
