"""The decisions that need a word's neighbours: where sentences end, which spaces lie inside
a word, and whether an ambiguous word is a contraction."""

cimport cython
from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from nlptools.core.memory cimport reserve
from nlptools.core.strings cimport mix
from nlptools.preprocessing.tokenization.periods cimport is_opener
from nlptools.preprocessing.tokenization.pieces cimport (
    AMBIGUOUS,
    CURRENCY,
    DIGIT,
    LOWER,
    PADDING,
    UPPER,
    VERB,
    WORD_CUT,
    Piece,
    index_keys,
)
from nlptools.preprocessing.tokenization.rules cimport (
    ABBREVIATION,
    LEADING,
    PROTECTED,
    TRAILING,
)

# An item is the gap before word `w`, at offset `place`. `end` is the word before it, and `next`
# the word after, less quotes and brackets. A *stretch* runs from one final mark to the next:
# `first` opens it, `since` and `until` count its words on either side, `verbs` says which side
# has a verb, and `edges` whether it opens its paragraph and whether it has a final mark.
FIELDS = ("opens", "group", "place", "gap", "w", "end", "next", "first", "since", "until",
          "verbs", "edges")
WORD_FIELDS = ("w", "end", "next", "first")
GROUPS = (CONTINUE, KEEP, EXPAND + 1)

cdef enum:
    OPENS, GROUP, PLACE, GAP, W, END, NEXT, FIRST, SINCE, UNTIL, VERBS, EDGES

cdef enum:
    GAP_GROUP, CONTRACTION_GROUP

cdef int MAX_ENCLOSING = 3  # quotes and brackets in a row


cdef inline bint is_final(const Piece* word) noexcept nogil:
    return word.kind > CURRENCY and <Py_UCS4>word.last in ".!?…。！？؟۔।"


cdef inline bint encloses(const Piece* word) noexcept nogil:
    return word.kind == word.last and <Py_UCS4>word.kind in "\"'`()[]「」"


cdef inline int word_before(Pieces words, int i) noexcept nogil:
    cdef int end = i - 1
    while end > max(0, i - 1 - MAX_ENCLOSING) and encloses(&words.at[end]):
        end -= 1
    return max(0, end)


cdef inline int word_after(Pieces words, int i) noexcept nogil:
    cdef int last = min(words.size - 1, i + MAX_ENCLOSING)
    while i < last and encloses(&words.at[i]):
        i += 1
    return i


cdef inline uint32_t gap_kind(const Piece* word) noexcept nogil:
    """A coarse description of the gap before a word."""
    cdef uint32_t before = (word - 1).shape if (word - 1).kind != LOWER or (word - 1).last < c"a" else 0
    return <uint32_t>mix(mix(before, word.spaced), word.kind)


cdef inline uint32_t bucket(int count) noexcept nogil:
    return count if count < 5 else 5 + (count > 6) + (count > 10) + (count > 18) + (count > 30)


@cython.final
cdef class SentenceSplitter:
    """One thread's scratch memory. Without a `crf` it only makes training examples.

    It asks nothing about *quiet* gaps: the kinds where the treebank hardly ever has a break.
    """

    def __cinit__(self, Rules rules not None, quiet_gaps not None, crf=None):
        self.rules, self.quiet_gaps = rules, index_keys(quiet_gaps)
        self.decoder = Decoder(crf) if crf else None
        self.items = Table(len(FIELDS))

    def __dealloc__(self):
        free(self.choices)

    cdef int decide(self, Pieces words) except -1 nogil:
        """Fill `choices` for the words of a paragraph."""
        cdef int i, item
        reserve(&self.choices, &self.choices_room, words.size, sizeof(Choice))
        for i in range(words.size):
            self.choices[i] = Choice(CONTINUE, words.at[i].entry.contraction >= 0)
        self.make_items(words)
        if self.items.size:
            words.tabulate()
            self.decoder.decode(words.table, self.items, False)
        for item in range(self.items.size):
            i = self.items.cells[<int>W, item] - PADDING
            if self.items.cells[<int>GROUP, item] == GAP_GROUP:
                self.choices[i].gap = self.overrule(words, i, self.decoder.label(item))
            else:
                self.choices[i].expand &= self.decoder.label(item) == EXPAND
        return 0

    cdef int overrule(self, Pieces words, int i, int label) noexcept nogil:
        """The decision for the gap before word i: the classifier's, unless a rule is sure."""
        cdef Piece* word = &words.at[i]
        cdef Piece* end = &words.at[word_before(words, i)]
        cdef int following = word_after(words, i), lists = 0
        if label == JOIN:  # over one plain space, so that no word holds a line break
            if word.start == (word - 1).end + 1 and words.text[(word - 1).end] == c" ":
                return JOIN
            label = CONTINUE
        if not word.spaced or encloses(word) and not (following > i and not word[1].spaced):
            return label
        if is_final(end):
            if is_opener(words, following):
                return BREAK
            if (words.at[following].kind == UPPER and end.kind == c"." and end > words.at
                    and end.end - end.start == 1 and (end - 1).kind == LOWER
                    and (end - 1).end - (end - 1).start > 4):
                return BREAK
        elif end.last == c".":
            lists = self.rules.lists(words.text, end.start, end.end)
            if lists & LEADING:
                return CONTINUE
            if is_opener(words, following):
                return BREAK
            if lists & (ABBREVIATION | PROTECTED) or words.at[following].kind != UPPER:
                return CONTINUE
            if not lists & TRAILING and (end.kind == DIGIT or end.end - end.start == 2):
                return CONTINUE
        return label

    cdef int make_items(self, Pieces words) except -1 nogil:
        cdef int i, item, first = 0, stop, first_verb, last_verb
        cdef Piece* word
        self.items.size = 0
        while first < words.size:
            # The gap after a final mark counts to the stretch that it closes.
            stop, first_verb, last_verb = first, words.size, -1
            while stop < words.size and (stop == first or not is_final(&words.at[stop - 1])):
                if words.at[stop].entry.flags & VERB:
                    first_verb, last_verb = min(first_verb, stop), stop
                stop += 1
            for i in range(first + (first > 0), min(stop + 1, words.size)):
                word, item = &words.at[i], self.items.size
                if i and word.cut != WORD_CUT and self.quiet_gaps.get(gap_kind(word)) < 0:
                    self.add_item(words, GAP_GROUP, i)
                if word.entry.flags & AMBIGUOUS:
                    self.add_item(words, CONTRACTION_GROUP, i)
                for item in range(item, self.items.size):
                    self.items.cells[<int>FIRST, item] = first + PADDING
                    self.items.cells[<int>SINCE, item] = bucket(i - first)
                    self.items.cells[<int>UNTIL, item] = bucket(stop - i)
                    self.items.cells[<int>VERBS, item] = 2 * (first_verb < i) + (last_verb >= i)
                    self.items.cells[<int>EDGES, item] = (2 * (first == 0)
                                                          + is_final(&words.at[stop - 1]))
            first = stop
        return 0

    cdef int add_item(self, Pieces words, int group, int i) except -1 nogil:
        cdef Py_ssize_t item = self.items.size
        self.items.resize(item + 1)
        self.items.cells[<int>OPENS, item] = 1
        self.items.cells[<int>GROUP, item] = group
        self.items.cells[<int>PLACE, item] = words.at[i].start
        self.items.cells[<int>GAP, item] = gap_kind(&words.at[i]) if i else 0
        self.items.cells[<int>W, item] = i + PADDING
        self.items.cells[<int>END, item] = word_before(words, i) + PADDING
        self.items.cells[<int>NEXT, item] = word_after(words, i) + PADDING
        return 0
