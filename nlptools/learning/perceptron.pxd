from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t


cdef enum:
    N_CLASSES = 4


cdef class Scorer:
    cdef int shift

    cdef void score(self, const uint32_t* keys, int n_keys, int n_items,
                    int32_t* scores) noexcept nogil


cdef class Perceptron(Scorer):
    cdef int32_t[:, ::1] weights
    cdef int64_t[:, ::1] timed_updates
    cdef int64_t time
    cdef int[::1] active
    cdef int n_active

    cdef void next_example(self, double dropout, uint64_t* random) noexcept nogil
    cdef void update(self, const uint32_t* keys, int chosen, int step) noexcept nogil
