"""What the tagger's later passes know of a word once every word has a tag."""

import numpy as np

cimport cython

from nlptools.engine.attributes cimport TAG_ROW
from nlptools.engine.batch cimport NO_WORD, Sentence
from nlptools.learning.decoder cimport GROUP, OPENS

from nlptools.engine.batch import WORD_FIELDS

CONTEXT_FIELDS = (*WORD_FIELDS, "nominal", "pronoun", "adposition", "verb", "next_noun",
                  "next_verb")
DOUBT_FIELDS = (*CONTEXT_FIELDS, "best", "rival", "confidence", "item")

cdef enum:
    W = 2, NOMINAL, PRONOUN, ADPOSITION, VERB, NEXT_NOUN, NEXT_VERB, BEST, RIVAL, CONFIDENCE, ITEM

cdef double SURE = 0.95  # about a tenth of all tags are less probable than this

cdef enum Kind:
    IS_OTHER, IS_NOUN, IS_PRONOUN, IS_ADPOSITION, IS_VERB

cdef dict KINDS = {"NOUN": IS_NOUN, "PROPN": IS_NOUN, "PRON": IS_PRONOUN, "ADP": IS_ADPOSITION,
                   "VERB": IS_VERB, "AUX": IS_VERB}


@cython.final
cdef class Context:
    def __cinit__(self, upos_of_tags):
        self.items, self.doubts = Table(len(CONTEXT_FIELDS)), Table(len(DOUBT_FIELDS))
        self.kinds = np.array([KINDS.get(upos, IS_OTHER) for upos in upos_of_tags], np.intc)

    def load(self, Batch batch not None, const int[::1] tags):
        """Describe a batch whose tags are given, as training does."""
        self.items.resize(batch.n_words)
        self.items.rows[GROUP] = tags
        self.describe(batch)
        return self

    def load_doubts(self, Batch batch not None, Decoder tags not None):
        """Tag a batch and describe the doubts, as training does."""
        self.take_tags(batch, tags)
        self.find_doubts(tags)
        return self

    cdef int take_tags(self, Batch batch, Decoder tags) except -1 nogil:
        cdef int item
        tags.decode(batch.words, batch.items, True)
        self.items.resize(batch.n_words)
        for item in range(batch.n_words):
            self.items.cells[<int>GROUP, item] = tags.label(item)
        self.describe(batch)
        return 0

    cdef void describe(self, Batch batch) noexcept nogil:
        """Fill the other fields from the tags, which are the items' groups."""
        cdef Sentence* sentence
        cdef int s, i, item, column, kind, nominal, pronoun, adposition, verb, noun
        for s in range(batch.n_sentences):
            sentence = &batch.sentences[s]
            nominal = pronoun = adposition = verb = NO_WORD
            for i in range(sentence.size):
                item, column = sentence.item + i, sentence.column + i
                batch.words.cells[<int>TAG_ROW, column] = 1 + self.items.cells[<int>GROUP, item]
                self.items.cells[<int>OPENS, item] = i == 0
                self.items.cells[<int>W, item] = column
                self.items.cells[<int>NOMINAL, item] = nominal
                self.items.cells[<int>PRONOUN, item] = pronoun
                self.items.cells[<int>ADPOSITION, item] = adposition
                self.items.cells[<int>VERB, item] = verb
                kind = self.kinds[self.items.cells[<int>GROUP, item]]
                if kind == IS_NOUN or kind == IS_PRONOUN:
                    nominal, adposition = column, NO_WORD  # its phrase has ended
                pronoun = column if kind == IS_PRONOUN else pronoun
                adposition = column if kind == IS_ADPOSITION else adposition
                verb = column if kind == IS_VERB else verb

            noun = verb = NO_WORD
            for i in range(sentence.size - 1, -1, -1):
                item, column = sentence.item + i, sentence.column + i
                kind = self.kinds[self.items.cells[<int>GROUP, item]]
                self.items.cells[<int>NEXT_VERB, item] = verb
                noun = column if kind == IS_NOUN else noun
                verb = column if kind == IS_VERB else verb
                self.items.cells[<int>NEXT_NOUN, item] = noun

    cdef int find_doubts(self, Decoder tags) except -1 nogil:
        cdef int item, field, n = 0
        self.doubts.resize(self.items.size)
        for item in range(self.items.size):
            if tags.probability(item) < SURE:
                self.doubts.cells[<int>OPENS, n] = True  # each is decided alone
                for field in range(W, BEST):
                    self.doubts.cells[field, n] = self.items.cells[field, item]
                self.doubts.cells[<int>BEST, n] = tags.label(item)
                self.doubts.cells[<int>RIVAL, n] = tags.rival(item)
                self.doubts.cells[<int>CONFIDENCE, n] = max(3, <int>(10 * tags.probability(item)))
                self.doubts.cells[<int>ITEM, n] = item
                n += 1
        self.doubts.resize(n)
        return 0
