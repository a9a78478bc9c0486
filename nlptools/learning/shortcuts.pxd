from libc.stdint cimport uint32_t


cdef class Shortcuts:
    cdef const uint32_t[:, ::1] slots  # a key, and its label plus one
    cdef int shift

    cdef inline int label(self, uint32_t key, int first, int stop) noexcept nogil:
        """The label from `first` up to `stop` that the key settles, or -1."""
        cdef int label = self.slots[key >> self.shift, 1] - 1
        if stop - first == 1:
            return first
        return label if self.slots[key >> self.shift, 0] == key and first <= label < stop else -1
