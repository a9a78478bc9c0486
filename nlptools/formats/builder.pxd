from nlptools.core.columns cimport Columns, LabelColumn, Slice, Word
from nlptools.core.strings cimport Char
from nlptools.formats.output cimport Output


# What the text shows of one word, or of the words of a range line.
cdef struct Token:
    Slice form
    int first, size
    bint space_after


cdef class DocumentBuilder:
    cdef Char* chars  # the lines read since the last document: slices point into these
    cdef Char* text
    cdef Word* words
    cdef Token* tokens  # of the open sentence
    cdef Py_ssize_t n_chars, n_text, n_words, n_tokens, n_sentences
    cdef Py_ssize_t chars_room, text_room, words_room, tokens_room
    cdef list tables, label_numbers
    cdef Output source
    cdef bint has_entities
    cdef bint space_after  # the last sentence

    cdef new_tables(self)
    cdef Slice keep(self, str line) except *
    cdef str string(self, Slice field)
    cdef bint same(self, Slice field, const Char* chars) noexcept
    cdef int label(self, LabelColumn column, Slice field) except -1
    cdef int add_token(self, Slice form, int first, int size) except -1
    cdef int append(self, Slice piece) except -1
    cdef int add_text(self, str text, bint paragraph) except -1
    cdef bint follow_text(self, Slice text) except -1
    cdef void place(self, Token* token, int start) noexcept
    cdef take_document(self)
    cdef int copy_word(self, Word* read, Columns doc, int outside) except -1
