from libc.stdint cimport uint32_t


# What features see of a label: the hash of its name, and of parts of a FEATS string.
cdef struct LabelKeys:
    uint32_t name
    uint32_t case
    uint32_t agreement


cdef class Labels:
    cdef readonly list names
    cdef dict ids
    cdef LabelKeys* keys
    cdef list key_arrays

    cpdef int add(self, name) except -1
    cdef int store_keys(self, str name) except -1
