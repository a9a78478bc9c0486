from nlptools.engine.batch cimport Batch
from nlptools.learning.decoder cimport Decoder
from nlptools.learning.features cimport Table


cdef class Context:
    cdef readonly Table items  # one for each word; its group is its tag
    cdef readonly Table doubts  # one for each word whose tag is in doubt
    cdef const int[::1] kinds

    cdef int take_tags(self, Batch batch, Decoder tags) except -1 nogil
    cdef void describe(self, Batch batch) noexcept nogil
    cdef int find_doubts(self, Decoder tags) except -1 nogil
