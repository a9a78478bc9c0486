"""The items of the entity CRF: each word, with what the name list says of it and its neighbours."""

cimport cython
from libc.stdlib cimport calloc, free

from nlptools.core.columns cimport Columns, Word
from nlptools.core.strings cimport hash_chars, is_upper, mix, to_lower
from nlptools.engine.attributes cimport BROWN, MAX_SPELLED, N_TYPE_ATTRIBUTES
from nlptools.learning.decoder cimport OPENS
from nlptools.learning.simd cimport prefetch

from nlptools.engine.batch import WORD_FIELDS
from nlptools.entities import names

ENTITY_FIELDS = (*WORD_FIELDS, "key", "name", "other_name", "stem_name", "stem_cluster",
                 "name_before", "name_after", "name_after_next", "name_before_last",
                 "capitals", "phrase")

cdef enum:
    W = 2, KEY, NAME, OTHER_NAME, STEM_NAME, STEM_CLUSTER
    NAME_BEFORE, NAME_AFTER, NAME_AFTER_NEXT, NAME_BEFORE_LAST, CAPITALS, PHRASE

cdef enum:
    CACHE_BITS = 15
    SHORTEST_STEM = 4

cdef int LONGEST_PHRASE = names.LONGEST_PHRASE
cdef uint32_t MOSTLY_NAME = names.MOSTLY_NAME


cpdef uint32_t phrase_key(uint32_t start, uint32_t word) noexcept nogil:
    """The key of a phrase, given those of all but its last word, and of that word."""
    return <uint32_t>mix(<uint64_t>start << 32, word)


@cython.final
cdef class Context:
    def __cinit__(self, name_list):
        self.items, self.names = Table(len(ENTITY_FIELDS)), name_list.index
        self.cache = <Facts*>calloc(1 << CACHE_BITS, sizeof(Facts))
        if self.cache == NULL:
            raise MemoryError()

    def __dealloc__(self):
        free(self.cache)

    def load(self, Batch batch not None):
        """Describe a whole batch, as training does."""
        self.describe(batch)
        return self

    cdef int describe(self, Batch batch) except -1 nogil:
        cdef Sentence* sentence
        cdef Word* word
        cdef Facts* facts
        cdef int s, i, item
        self.items.resize(batch.n_words)
        cdef uint32_t[:, ::1] cells = self.items.cells
        for s in range(batch.n_sentences):
            sentence = &batch.sentences[s]
            for i in range(sentence.size):
                prefetch(&self.cache[sentence.words[i].key >> 64 - CACHE_BITS])
            for i in range(sentence.size):
                word, item = &sentence.words[i], sentence.item + i
                facts = &self.cache[word.key >> 64 - CACHE_BITS]
                if facts.key != word.key:
                    facts.key = word.key
                    self.look_up(batch.types, (<Columns>sentence.doc).chars + word.norm.start,
                                 min(word.norm.length, <int>MAX_SPELLED), facts)
                cells[<int>OPENS, item], cells[<int>W, item] = i == 0, sentence.column + i
                cells[<int>KEY, item], cells[<int>NAME, item] = facts.name_key, facts.name
                cells[<int>OTHER_NAME, item] = facts.other_name
                cells[<int>STEM_NAME, item] = facts.stem_name
                cells[<int>STEM_CLUSTER, item] = facts.stem_cluster
                cells[<int>CAPITALS, item] = facts.capital  # and a bit for each neighbour's
                cells[<int>PHRASE, item] = 0
                cells[<int>NAME_AFTER, item] = cells[<int>NAME_AFTER_NEXT, item] = 0
                cells[<int>NAME_BEFORE, item] = cells[<int>NAME_BEFORE_LAST, item] = 0
                if i > 0:
                    cells[<int>NAME_BEFORE, item] = cells[<int>NAME, item - 1]
                    cells[<int>NAME_AFTER, item - 1] = facts.name
                    cells[<int>CAPITALS, item] |= (cells[<int>CAPITALS, item - 1] & 1) << 1
                    cells[<int>CAPITALS, item - 1] |= facts.capital << 2
                if i > 1:
                    cells[<int>NAME_BEFORE_LAST, item] = cells[<int>NAME, item - 2]
                    cells[<int>NAME_AFTER_NEXT, item - 2] = facts.name
            self.match_phrases(sentence.item, sentence.item + sentence.size)
        return 0

    cdef void look_up(self, WordTypes types, const Char* chars, int length,
                      Facts* facts) noexcept nogil:
        """A word's stem is a name that it starts with, as in Berliner, Obamas and NATO-Gipfel."""
        cdef uint32_t[<int>N_TYPE_ATTRIBUTES] atoms
        cdef uint64_t key = hash_chars(NULL, 0)
        cdef uint32_t stem
        cdef int i, cut = length - 1 if length > 2 and chars[length - 1] == c"s" else 0
        facts.capital, facts.stem_name, facts.stem_cluster = False, 0, 0
        for i in range(length):
            if i >= SHORTEST_STEM or (i > 1 and (chars[i] == c"-" or i == cut)):
                stem = self.entry(<uint32_t>mix(key, True))
                if stem & MOSTLY_NAME:
                    facts.stem_name = stem << 8 | (0 if chars[i] == c"-" else min(length - i, 4))
            if chars[i] == c"-" and i > 0 and (cut == 0 or i < cut):
                cut = i
            facts.capital |= is_upper(chars[i])
            key = mix(key, to_lower(chars[i]))
        facts.name_key = <uint32_t>mix(key, facts.capital)
        facts.name = self.entry(facts.name_key)
        facts.other_name = self.entry(<uint32_t>mix(key, not facts.capital))
        if cut and types.known is not None:
            types.look_up(chars, cut, atoms)
            facts.stem_cluster = atoms[<int>BROWN] + (chars[cut] == c"-")

    cdef void match_phrases(self, int first, int stop) noexcept nogil:
        """Mark the words of the longest listed names, from left to right."""
        cdef uint32_t* keys = &self.items.cells[<int>KEY, 0]
        cdef uint32_t key, found = 0
        cdef int i, last, entry
        while first < stop:
            key, last = keys[first], first
            if self.items.cells[<int>CAPITALS, first] & 1:
                for i in range(first + 1, min(stop, first + LONGEST_PHRASE)):
                    key = phrase_key(key, keys[i])
                    entry = self.names.get(key)
                    if entry < 0:
                        break
                    if entry > 0:
                        found, last = entry, i
            for i in range(first, last + 1 if last > first else 0):
                self.items.cells[<int>PHRASE, i] = found << 2 | (i == first) << 1 | (i == last)
            first = last + 1

    cdef inline uint32_t entry(self, uint32_t key) noexcept nogil:
        return max(0, self.names.get(key))
