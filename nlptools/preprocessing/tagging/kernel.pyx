"""Tagging a batch."""

import numpy as np

cimport cython

from nlptools.core.columns cimport FEATS, UPOS, XPOS, Columns, Word
from nlptools.engine.attributes cimport TAG_ROW
from nlptools.engine.batch cimport NO_WORD, Batch, Sentence
from nlptools.engine.kernel cimport Kernel
from nlptools.learning.decoder cimport GROUP, OPENS, Decoder
from nlptools.learning.features cimport Table

from nlptools.engine.batch import WORD_FIELDS

CONTEXT_FIELDS = (*WORD_FIELDS, "nominal", "pronoun", "adposition", "verb", "next_noun",
                  "next_verb")

cdef enum:
    W = 2, NOMINAL, PRONOUN, ADPOSITION, VERB, NEXT_NOUN, NEXT_VERB

cdef enum Kind:
    IS_OTHER, IS_NOUN, IS_PRONOUN, IS_ADPOSITION, IS_VERB

cdef dict KINDS = {"NOUN": IS_NOUN, "PROPN": IS_NOUN, "PRON": IS_PRONOUN, "ADP": IS_ADPOSITION,
                   "VERB": IS_VERB, "AUX": IS_VERB}


@cython.final
cdef class Context:
    """The items from which features are predicted, given each word's tag."""

    cdef readonly Table items
    cdef const int[::1] kinds

    def __cinit__(self, upos_of_tags):
        self.items = Table(len(CONTEXT_FIELDS))
        self.kinds = np.array([KINDS.get(upos, IS_OTHER) for upos in upos_of_tags], np.intc)

    def load(self, Batch batch not None, const int[::1] tags):
        """Describe a batch whose tags are given, as training does."""
        self.items.resize(batch.n_words)
        self.items.rows[GROUP] = tags
        self.describe(batch)
        return self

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


@cython.final
cdef class TaggerKernel(Kernel):
    cdef Decoder tags, features
    cdef Context context
    cdef list tables
    cdef const int[:, ::1] label_ids  # of the UPOS, XPOS and FEATS of each analysis

    def __cinit__(self, tagger):
        self.tags, self.tables = Decoder(tagger.tag_crf), tagger.tables
        self.label_ids = np.array(tagger.label_ids, np.intc)
        if tagger.feature_crf is not None:
            self.features = Decoder(tagger.feature_crf)
            self.context = Context([tagger.analyses[first].upos
                                    for first in tagger.groups[:tagger.tag_crf.n_labels]])

    cdef int prepare(self, Columns doc) except -1:
        doc.use_labels(UPOS, self.tables[UPOS])
        doc.use_labels(XPOS, self.tables[XPOS])
        doc.use_labels(FEATS, self.tables[FEATS])
        return 0

    cdef int annotate(self, Batch batch) except -1 nogil:
        cdef Word* word
        cdef int s, i, item, analysis, column
        batch.need_attributes()
        self.tags.decode(batch.words, batch.items, True)
        if self.features is not None:
            self.context.items.resize(batch.n_words)
            for item in range(batch.n_words):
                self.context.items.cells[<int>GROUP, item] = self.tags.label(item)
            self.context.describe(batch)
            self.features.decode(batch.words, self.context.items, False)

        for s in range(batch.n_sentences):
            for i in range(batch.sentences[s].size):
                word, item = &batch.sentences[s].words[i], batch.sentences[s].item + i
                analysis = (self.tags.label(item) if self.features is None
                            else self.features.label(item))
                for column in range(FEATS + 1):
                    word.labels[column] = self.label_ids[column, analysis]
                word.tag_probability = self.tags.probability(item)
        batch.has_tags = False
        return 0
