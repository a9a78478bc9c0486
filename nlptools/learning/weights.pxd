from libc.stdint cimport uint32_t


cdef class Weights:
    cdef void score(self, const uint32_t* keys, int n_keys, int first, int width,
                    float* scores) noexcept nogil
