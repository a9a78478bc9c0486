from libc.stdint cimport uint32_t

from nlptools.learning.simd cimport BLOCK


cdef class Shortcuts:
    cdef const uint32_t[:, :, ::1] slots  # for each template and slot: a key, and its label plus 1
    cdef int shift

    cdef inline int label(self, const uint32_t* keys, int first, int stop) noexcept nogil:
        """The label from `first` up to `stop` that a column of a block of keys settles, or -1."""
        cdef uint32_t key
        cdef int template, label
        if stop - first == 1:
            return first
        for template in range(self.slots.shape[0]):
            key = keys[template * BLOCK]
            label = self.slots[template, key >> self.shift, 1] - 1
            if self.slots[template, key >> self.shift, 0] == key and first <= label < stop:
                return label
        return -1
