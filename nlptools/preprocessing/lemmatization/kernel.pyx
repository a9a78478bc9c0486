"""The lemmatization step: the user's overrides, then a cache in front of the rules."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from nlptools.core.columns cimport FEATS, UPOS, XPOS, Columns, Slice, Word
from nlptools.core.strings cimport Char, KeyMap, hash_chars, hash_text, mix, to_lower
from nlptools.engine.batch cimport Batch, Sentence
from nlptools.engine.kernel cimport Kernel
from nlptools.learning.simd cimport prefetch
from nlptools.preprocessing.lemmatization.rules cimport Rules, Tags
from nlptools.preprocessing.lemmatization.spelling cimport MAX_LENGTH, Buffer, Strings, Text

cdef enum:
    CACHE_BITS = 16
    RUN = 64  # words whose cache entries are fetched together
    MAX_TAIL = 13  # so that an entry has 64 bytes

cdef uint32_t ANY_TAG = hash_text("")


# A lemma, as so many letters of its word and then a tail.
cdef struct Cached:
    uint64_t key
    short kept, added
    Char tail[<int>MAX_TAIL]


@cython.final
cdef class LemmaKernel(Kernel):
    cdef Rules rules
    cdef void* memory
    cdef Cached* cache
    cdef KeyMap overrides
    cdef Strings override_lemmas

    def __cinit__(self, Rules rules not None, dict overrides not None):
        """`overrides` maps (norm, tag) to a lemma, with "" for any tag."""
        self.rules, self.overrides = rules, KeyMap()
        for number, (norm, tag) in enumerate(overrides):
            self.overrides.put(mix(hash_text(norm), <uint32_t>hash_text(tag)), number)
        lemmas = overrides.values()
        self.override_lemmas = Strings("".join(lemmas), [len(lemma) for lemma in lemmas])
        self.memory = calloc((1 << CACHE_BITS) + 1, sizeof(Cached))
        if self.memory == NULL:
            raise MemoryError()
        self.cache = <Cached*>((<size_t>self.memory | 63) + 1)  # so no entry spans two lines

    def __dealloc__(self):
        free(self.memory)

    cdef int annotate(self, Batch batch) except -1 nogil:
        cdef Sentence* sentence
        cdef int s, first
        for s in range(batch.n_sentences):
            sentence = &batch.sentences[s]
            first = 0
            while first < sentence.size:
                self.annotate_run(sentence, first, min(sentence.size - first, <int>RUN))
                first += RUN
        return 0

    cdef int annotate_run(self, Sentence* sentence, int first, int size) except -1 nogil:
        cdef Word* words = sentence.words + first
        cdef Tags tags[<int>RUN]
        cdef int i
        for i in range(size):
            tags[i] = self.rules.relevant(tags_of(sentence, first + i))
            prefetch(self.slot(cache_key(words[i].key, tags[i])))
        for i in range(size):
            if not self.overrides.size or not self.override(<Columns>sentence.doc, sentence,
                                                            first + i):
                self.lemmatize(<Columns>sentence.doc, &words[i], tags[i])
        return 0

    cdef inline Cached* slot(self, uint64_t key) noexcept nogil:
        return &self.cache[key >> (64 - <int>CACHE_BITS)]

    cdef int lemmatize(self, Columns doc, Word* word, Tags tags) except -1 nogil:
        cdef uint64_t key = cache_key(word.key, tags)
        cdef Cached* cached = self.slot(key)
        cdef Text norm = Text(doc.chars + word.norm.start, word.norm.length)
        cdef Buffer lemma
        cdef int kept = 0
        if cached.key == key and cached.kept <= norm.length:
            return set_lemma(doc, word, cached.kept, Text(&cached.tail[0], cached.added))
        if norm.length > MAX_LENGTH:
            word.lemma = word.norm
            return 0
        self.rules.find(norm, tags, &lemma)
        while kept < min(norm.length, lemma.length) and lemma.chars[kept] == norm.chars[kept]:
            kept += 1
        cdef Text tail = Text(&lemma.chars[kept], lemma.length - kept)
        if tail.length <= MAX_TAIL:
            cached.key, cached.kept, cached.added = key, kept, tail.length
            memcpy(cached.tail, tail.chars, tail.length * sizeof(Char))
        return set_lemma(doc, word, kept, tail)

    cdef bint override(self, Columns doc, Sentence* sentence, int i) except -1 nogil:
        cdef Word* word = &sentence.words[i]
        cdef int at, number = self.find_override(word.key, tags_of(sentence, i))
        cdef uint64_t key
        if number < 0 and i == 0:  # its capital may only mark the start of the sentence
            key = mix(hash_chars(NULL, 0), to_lower(doc.chars[word.norm.start]))
            for at in range(1, word.norm.length):
                key = mix(key, doc.chars[word.norm.start + at])
            number = self.find_override(key, tags_of(sentence, i))
        if number >= 0:
            set_lemma(doc, word, 0, self.override_lemmas.get(number))
        return number >= 0

    cdef int find_override(self, uint64_t word, Tags tags) noexcept nogil:
        cdef int number = self.overrides.get(mix(word, tags.xpos)) if tags.xpos != ANY_TAG else -1
        if number < 0:
            number = self.overrides.get(mix(word, tags.upos))
        return number if number >= 0 else self.overrides.get(mix(word, ANY_TAG))


cdef inline Tags tags_of(const Sentence* sentence, int i) noexcept nogil:
    cdef const int* labels = sentence.words[i].labels
    return Tags(sentence.upos[labels[<int>UPOS]].name, sentence.xpos[labels[<int>XPOS]].name,
                sentence.feats[labels[<int>FEATS]].name)


cdef inline uint64_t cache_key(uint64_t word, Tags tags) noexcept nogil:
    return mix(mix(word, <uint64_t>tags.upos << 32 | tags.xpos), tags.feats)


cdef inline int set_lemma(Columns doc, Word* word, int kept, Text tail) except -1 nogil:
    """Most lemmas are the start of their word, and need no room of their own."""
    cdef int start = word.norm.start
    if tail.length:
        start = doc.allocate(kept + tail.length)
        memcpy(doc.chars + start, doc.chars + word.norm.start, kept * sizeof(Char))
        memcpy(doc.chars + start + kept, tail.chars, tail.length * sizeof(Char))
    word.lemma = Slice(start, kept + tail.length)
    return 0
