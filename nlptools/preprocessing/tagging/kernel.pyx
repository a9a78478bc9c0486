"""Tagging a batch."""

import numpy as np

cimport cython

from nlptools.core.columns cimport FEATS, UPOS, XPOS, Columns, Word
from nlptools.engine.batch cimport Batch
from nlptools.engine.kernel cimport Kernel
from nlptools.learning.decoder cimport GROUP, Decoder
from nlptools.preprocessing.tagging.context cimport Context


@cython.final
cdef class TaggerKernel(Kernel):
    cdef Decoder tags, revisions, features
    cdef Context context
    cdef list tables
    cdef const int[:, ::1] label_ids  # of the UPOS, XPOS and FEATS of each analysis

    def __cinit__(self, tagger):
        crfs = tagger.tag_crf, tagger.revision_crf, tagger.feature_crf
        self.tags, self.revisions, self.features = [crf and Decoder(crf) for crf in crfs]
        self.tables, self.label_ids = tagger.tables, np.array(tagger.label_ids, np.intc)
        self.context = Context([tag.upos for tag in tagger.tags])

    cdef int prepare(self, Columns doc) except -1:
        doc.use_labels(UPOS, self.tables[<int>UPOS])
        doc.use_labels(XPOS, self.tables[<int>XPOS])
        doc.use_labels(FEATS, self.tables[<int>FEATS])
        return 0

    cdef int annotate(self, Batch batch) except -1 nogil:
        cdef Word* word
        cdef int s, i, item, tag, analysis, column
        batch.need_attributes()
        self.context.take_tags(batch, self.tags)
        if self.revisions is not None:
            self.revise(batch)
        if self.features is not None:
            self.features.decode(batch.words, self.context.items, False)

        for s in range(batch.n_sentences):
            for i in range(batch.sentences[s].size):
                word, item = &batch.sentences[s].words[i], batch.sentences[s].item + i
                tag = self.context.items.cells[<int>GROUP, item]
                analysis = tag if self.features is None else self.features.label(item)
                for column in range(FEATS + 1):
                    word.labels[column] = self.label_ids[column, analysis]
                word.tag_probability = self.tags.probability_of(item, tag)
        batch.has_tags = False
        return 0

    cdef int revise(self, Batch batch) except -1 nogil:
        """Choose again, among the lattice's candidates, where the first pass was in doubt."""
        cdef int doubt, item, tag, item_field = self.context.doubts.cells.shape[0] - 1
        self.context.find_doubts(self.tags)
        self.revisions.decode(batch.words, self.context.doubts, False)
        for doubt in range(self.context.doubts.size):
            item, tag = self.context.doubts.cells[item_field, doubt], self.revisions.label(doubt)
            if self.tags.probability_of(item, tag) > 0:
                self.context.items.cells[<int>GROUP, item] = tag
        self.context.describe(batch)
        return 0
