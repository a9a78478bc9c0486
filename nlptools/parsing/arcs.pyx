"""Finished trees as items for the CRF that labels their arcs.

The children of one head are one sequence, so that a verb's labels are chosen together.
"""

cimport cython
from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from nlptools.core.memory cimport reserve
from nlptools.engine.batch cimport NO_WORD
from nlptools.parsing.phrase cimport OTHER, attach, distance, lone_word, role

from nlptools.learning.crf import FIELDS

# w is the dependent, h its head and g the head's head; b and n are the siblings before and next.
# After one of them, l and r are its outermost children, m its marker and a its auxiliary.
ARC_FIELDS = (*FIELDS, *"""
    w wl wr wm wa w_lefts w_rights h hm ha h_lefts h_rights g b b_role n n_role side distance h_side
""".split())


@cython.final
cdef class Arcs:
    def __cinit__(self):
        self.items = Table(len(ARC_FIELDS))

    def __dealloc__(self):
        free(self.words)

    def load(self, Batch batch not None, const int[::1] heads):
        """Describe gold trees, as training does."""
        outline = Outline()
        outline.survey(batch)
        self.describe(batch, outline, &heads[0])
        return self

    cdef int describe(self, Batch batch, Outline outline, const int* heads) except -1 nogil:
        cdef const Sentence* sentence
        cdef uint32_t* order
        cdef int s, item, word, before
        reserve(&self.words, &self.room, batch.words.size, sizeof(Family))
        self.items.resize(batch.n_words)
        order = &self.items.cells[<int>DEPENDENT, 0]
        for s in range(batch.n_sentences):
            sentence = &batch.sentences[s]
            self.words[<int>NO_WORD] = Family(lone_word(NO_WORD, OTHER), NO_WORD, NO_WORD)
            for word in range(sentence.column, sentence.column + sentence.size):
                self.words[word] = Family(lone_word(word, outline.words[word].kind), NO_WORD,
                                          NO_WORD)
            self.order(sentence, heads)

            # Bottom up. Siblings come from the right, so right children need a pass of their own.
            for item in range(sentence.item + sentence.size - 1, sentence.item - 1, -1):
                word = order[item]
                before = self.words[word].first_child
                while before != NO_WORD:
                    if before > word:
                        attach(&self.words[word].phrase, &self.words[before].phrase)
                    before = self.words[before].next_sibling
                if word < heads[word]:
                    attach(&self.words[heads[word]].phrase, &self.words[word].phrase)

            before = NO_WORD
            for item in range(sentence.item, sentence.item + sentence.size):
                word = order[item]
                self.write(item, word, before, heads)
                before = NO_WORD if self.words[word].next_sibling == NO_WORD else word
        return 0

    cdef void order(self, const Sentence* sentence, const int* heads) noexcept nogil:
        """Link each head to its children, and list the words breadth first."""
        cdef uint32_t* order = &self.items.cells[<int>DEPENDENT, sentence.item]
        cdef int i, word, n = 0
        for word in range(sentence.column + sentence.size - 1, sentence.column - 1, -1):
            self.words[word].next_sibling = self.words[heads[word]].first_child
            self.words[heads[word]].first_child = word
        for i in range(-1, sentence.size):
            word = self.words[<int>NO_WORD if i < 0 else order[i]].first_child
            while word != NO_WORD:
                order[n], word = word, self.words[word].next_sibling
                n += 1

    cdef void write(self, int item, int word, int before, const int* heads) noexcept nogil:
        """Write an arc into a column of `items`, in the order of ARC_FIELDS."""
        cdef const Phrase* own = &self.words[word].phrase
        cdef const Phrase* head = &self.words[heads[word]].phrase
        cdef int field, following = self.words[word].next_sibling
        cdef int grandparent = NO_WORD if head.word == NO_WORD else heads[head.word]
        cdef uint32_t[22] fields
        fields[:] = [
            before == NO_WORD, head.word != NO_WORD,
            word, own.left, own.right, own.marker, own.auxiliary, own.left_kinds, own.right_kinds,
            head.word, head.marker, head.auxiliary, head.left_kinds, head.right_kinds, grandparent,
            before, role(&self.words[before].phrase),
            following, role(&self.words[following].phrase),
            word < head.word,
            distance(word, head.word) if word < head.word else 16 + distance(head.word, word),
            head.word < grandparent,
        ]
        for field in range(22):
            self.items.cells[field, item] = fields[field]
