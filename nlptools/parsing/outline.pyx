"""What the parser can know of a sentence's layout from the tags alone."""

cimport cython
from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from nlptools.core.memory cimport reserve
from nlptools.core.strings cimport hash_text
from nlptools.engine.attributes cimport UPOS_ROW
from nlptools.engine.batch cimport NO_WORD, Sentence
from nlptools.parsing.phrase cimport AUX, CCONJ, OTHER, PUNCT, SCONJ, VERB

KINDS = "NOUN PROPN PRON NUM VERB AUX ADP SCONJ PART CCONJ PUNCT ADJ ADV DET INTJ SYM".split()

cdef uint32_t[<int>OTHER] KIND_KEYS
for _kind, _name in enumerate(KINDS):
    KIND_KEYS[<int>_kind] = hash_text(_name)


cdef inline int kind_of(uint32_t upos) noexcept nogil:
    cdef int kind, steps_back = 0
    for kind in range(OTHER):
        steps_back += (OTHER - kind) * (KIND_KEYS[kind] == upos)
    return OTHER - steps_back


@cython.final
cdef class Outline:
    def __dealloc__(self):
        free(self.words)

    cdef int survey(self, Batch batch) except -1 nogil:
        cdef Sentence* sentence
        cdef int s, column, kind, verb, next_break, breaks
        batch.need_tags()
        reserve(&self.words, &self.room, batch.words.size, sizeof(Landmarks))
        self.words[<int>NO_WORD] = Landmarks(OTHER, NO_WORD, NO_WORD, 0)
        for s in range(batch.n_sentences):
            sentence = &batch.sentences[s]
            verb, next_break, breaks = NO_WORD, NO_WORD, 0
            for column in range(sentence.column + sentence.size - 1, sentence.column - 1, -1):
                kind = kind_of(batch.words.cells[<int>UPOS_ROW, column])
                self.words[column] = Landmarks(kind, verb, next_break, breaks)
                if kind == VERB or kind == AUX:
                    verb = column
                elif kind == PUNCT or kind == CCONJ or kind == SCONJ:
                    next_break, breaks = column, breaks + 1
        return 0
