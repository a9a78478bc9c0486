"""Some sentences, laid out as the tables that feature templates read."""

cimport cython
from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from nlptools.core.columns cimport FEATS, UPOS, XPOS
from nlptools.core.labels cimport Labels
from nlptools.core.memory cimport reserve
from nlptools.engine.attributes cimport (
    AGREEMENT_ROW, CASE_ROW, FEATS_ROW, N_TYPE_ATTRIBUTES, STYLE, TAG_ROW, UPOS_ROW, XPOS_ROW,
    WordType)
from nlptools.learning.decoder cimport N_CRF_FIELDS, OPENS
from nlptools.learning.simd cimport extend_key, prefetch

from nlptools.engine.attributes import ATTRIBUTES
from nlptools.learning.crf import FIELDS

WORD_FIELDS = (*FIELDS, "w")  # for a CRF that labels each word of each sentence


@cython.final
cdef class Batch:
    """A window that moves over the sentences of some documents."""

    def __cinit__(self, lexicon):
        self.types = WordTypes(lexicon)
        self.words, self.items = Table(len(ATTRIBUTES)), Table(len(WORD_FIELDS))

    def __dealloc__(self):
        free(self.queue)

    def load(self, docs):
        """Take all sentences of the documents at once, as training does."""
        self.enqueue(list(docs))
        self.advance(0x7FFFFFFF)
        self.need_tags()
        return self

    cdef int enqueue(self, list docs) except -1:
        cdef Columns doc
        cdef Sentence sentence
        cdef Py_ssize_t i
        self.docs, self.n_queued, self.n_sentences = docs, 0, 0
        for doc in docs:
            if doc is None:
                raise TypeError("expected a document, not None")
            reserve(&self.queue, &self.queue_room, self.n_queued + doc.n_sentences,
                    sizeof(Sentence))
            sentence.doc = <void*>doc
            sentence.upos = (<Labels>doc.tables[<int>UPOS]).keys
            sentence.xpos = (<Labels>doc.tables[<int>XPOS]).keys
            sentence.feats = (<Labels>doc.tables[<int>FEATS]).keys
            for i in range(doc.n_sentences):
                sentence.first = doc.sentence_starts[i]
                sentence.words = doc.words + sentence.first
                sentence.size = doc.sentence_starts[i + 1] - sentence.first
                self.queue[self.n_queued] = sentence
                self.n_queued += 1
        self.sentences = self.queue
        return 0

    cdef bint advance(self, int size) except -1 nogil:
        """Move on to the next sentences, about `size` words of them. False at the end."""
        cdef Sentence* sentence
        cdef int column = NO_WORD + PADDING + 1
        self.sentences += self.n_sentences
        self.n_sentences = self.n_words = 0
        self.has_attributes = self.has_tags = False
        while (self.n_words < size
               and self.sentences + self.n_sentences < self.queue + self.n_queued):
            sentence = &self.sentences[self.n_sentences]
            sentence.column, sentence.item = column, self.n_words
            column += sentence.size + PADDING
            self.n_words += sentence.size
            self.n_sentences += 1
        return self.n_sentences > 0

    cdef int need_attributes(self) except -1 nogil:
        """Fill `items`, and the rows of `words` that do not depend on tags."""
        cdef Sentence* sentence
        cdef WordType* known
        cdef Word* word
        cdef int i, row, lower, upper, style
        cdef Py_ssize_t s, column, stride
        cdef uint32_t* cells
        if self.has_attributes:
            return 0
        self.has_attributes = True
        self.items.resize(self.n_words)
        self.words.resize(NO_WORD + PADDING + 1 + self.n_words + PADDING * self.n_sentences)
        cells, stride = &self.words.cells[0, 0], self.words.cells.shape[1]
        for s in range(self.n_sentences):
            sentence, lower, upper = &self.sentences[s], 0, 0
            for i in range(sentence.size):
                prefetch(self.types.slot(sentence.words[i].key))
                prefetch(&self.types.slot(sentence.words[i].key).lower_case)
            for row in range(self.words.cells.shape[0]):
                for i in range(PADDING):
                    self.words.cells[row, sentence.column + sentence.size + i] = 0
            for i in range(sentence.size):
                word, column = &sentence.words[i], sentence.column + i
                known = self.types.slot(word.key)
                if known.key != word.key:
                    known.key = word.key
                    self.types.describe((<Columns>sentence.doc).chars + word.norm.start,
                                        word.norm.length, known)
                for row in range(N_TYPE_ATTRIBUTES):
                    cells[row * stride + column] = known.atoms[row]
                lower += known.lower_case
                upper += known.upper_case
                self.items.cells[<int>OPENS, sentence.item + i] = i == 0
                self.items.cells[<int>N_CRF_FIELDS, sentence.item + i] = column
            # Capitals mean little in a headline, and their lack little in a chat message.
            style = 1 if upper == 0 else 2 if upper < lower else 3 if lower else 4
            for i in range(sentence.size):
                self.words.cells[<int>STYLE, sentence.column + i] = style
        return 0

    cdef int need_tags(self) except -1 nogil:
        """Fill all rows of `words`."""
        cdef Sentence* sentence
        cdef LabelKeys* feats
        cdef int* labels
        cdef uint32_t upos, xpos
        cdef Py_ssize_t s, i, column
        self.need_attributes()
        if self.has_tags:
            return 0
        self.has_tags = True
        for s in range(self.n_sentences):
            sentence = &self.sentences[s]
            for i in range(sentence.size):
                labels, column = sentence.words[i].labels, sentence.column + i
                upos = sentence.upos[labels[<int>UPOS]].name
                xpos = sentence.xpos[labels[<int>XPOS]].name
                feats = &sentence.feats[labels[<int>FEATS]]
                self.words.cells[<int>UPOS_ROW, column] = upos
                self.words.cells[<int>XPOS_ROW, column] = xpos
                self.words.cells[<int>TAG_ROW, column] = extend_key(extend_key(0, upos), xpos)
                self.words.cells[<int>FEATS_ROW, column] = feats.name
                self.words.cells[<int>CASE_ROW, column] = feats.case
                self.words.cells[<int>AGREEMENT_ROW, column] = feats.agreement
        return 0
