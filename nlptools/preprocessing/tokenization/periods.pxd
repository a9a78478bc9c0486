from nlptools.preprocessing.tokenization.pieces cimport Pieces
from nlptools.preprocessing.tokenization.rules cimport Rules


cdef void attach_periods(Pieces words, Rules rules) noexcept nogil
cdef bint is_opener(Pieces words, Py_ssize_t i) noexcept nogil
