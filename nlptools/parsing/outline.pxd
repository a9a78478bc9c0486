from nlptools.engine.batch cimport Batch


cdef struct Landmarks:
    int kind
    int next_verb  # the first verb or auxiliary after the word
    int next_break  # and the first punctuation mark or conjunction
    int breaks  # the number of those after it


cdef class Outline:
    cdef Landmarks* words  # by column of the batch
    cdef Py_ssize_t room

    cdef int survey(self, Batch batch) except -1 nogil
