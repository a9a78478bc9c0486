cdef struct Term:
    int feature
    float value


cdef class Vectors:
    cdef Term* terms
    cdef Py_ssize_t* starts  # each row's first term, then the end of the last row
    cdef Py_ssize_t n_rows, n_features, longest, terms_room, starts_room

    cdef Term* open_row(self, Py_ssize_t most) except NULL
    cdef int close_row(self, Py_ssize_t n_terms, Py_ssize_t n_features) except -1
    cdef int check(self, const float[:, ::1] weights) except -1
