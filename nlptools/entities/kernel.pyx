"""Finding the entities of a batch."""

cimport cython

from nlptools.core.columns cimport ENTITY, Columns, Word
from nlptools.core.labels cimport Labels
from nlptools.engine.batch cimport Batch
from nlptools.engine.kernel cimport Kernel
from nlptools.entities.context cimport Context
from nlptools.learning.decoder cimport Decoder

# The CRF's label 0 is O. Each type then has these four (Ratinov and Roth 2009).
cpdef enum Position:
    BEGIN, INSIDE, LAST, UNIT, N_POSITIONS

cdef enum:
    NO_TYPE = -1
    O_TAG = 1  # in a recognizer's `tags`, where each type's B- and I- follow it


@cython.final
cdef class RecognizerKernel(Kernel):
    cdef Decoder decoder
    cdef Context context
    cdef Labels tags

    def __cinit__(self, recognizer):
        self.decoder, self.context = Decoder(recognizer.crf), Context(recognizer.names)
        self.tags = recognizer.tags

    cdef int prepare(self, Columns doc) except -1:
        doc.use_labels(ENTITY, self.tags)
        return 0

    cdef int annotate(self, Batch batch) except -1 nogil:
        cdef int s
        batch.need_attributes()
        self.context.describe(batch)
        self.decoder.decode(batch.words, self.context.items, True)
        for s in range(batch.n_sentences):
            self.write(batch.sentences[s].words, batch.sentences[s].size, batch.sentences[s].item)
        return 0

    cdef void write(self, Word* words, int size, int first_item) noexcept nogil:
        """Turn a sentence's labels into well-formed BIO tags, whatever their order."""
        cdef int i, label, kind = NO_TYPE, before
        cdef bint continues
        for i in range(size):
            if i > 0 and words[i].start < words[i - 1].end:  # one span, as "in dem" has in "im"
                continues, words[i].entity_probability = True, words[i - 1].entity_probability
            else:
                label, before = self.decoder.label(first_item + i) - 1, kind
                kind = NO_TYPE if label < 0 else label // N_POSITIONS
                continues = kind == before and label % N_POSITIONS in (INSIDE, LAST)
                words[i].entity_probability = self.decoder.probability(first_item + i)
            words[i].labels[<int>ENTITY] = (O_TAG if kind == NO_TYPE
                                            else O_TAG + 1 + 2 * kind + continues)
