# A word with what has been attached to it so far. Words are columns of the batch's table.

from libc.stdint cimport uint8_t, uint32_t

from nlptools.engine.batch cimport NO_WORD


# A word's kind is its UPOS, in the order of outline.KINDS.
cdef enum:
    NOUN, PROPN, PRON, NUM, VERB, AUX, ADP, SCONJ, PART, CCONJ, PUNCT
    ADJ, ADV, DET, INTJ, SYM, OTHER
    # An unlabelled tree does not tell a subject from an adjunct, but these kinds of child do.
    MARKED_NOMINAL, MARKED_CLAUSE, CONJUNCT, CLAUSE


cdef struct Phrase:
    int word
    int left, left2, right, right2  # its outermost and second outermost children
    int marker  # its outermost adposition or conjunction
    int auxiliary
    int edge  # its first word
    uint32_t left_kinds, right_kinds  # a bit for each kind of child
    uint8_t n_lefts, n_rights, kind, attached


cdef inline Phrase lone_word(int word, int kind) noexcept nogil:
    return Phrase(word, NO_WORD, NO_WORD, NO_WORD, NO_WORD, NO_WORD, NO_WORD, word, 0, 0, 0, 0,
                  kind, False)


cdef inline int role(const Phrase* child) noexcept nogil:
    if child.left_kinds & 1 << CCONJ:
        return CONJUNCT
    if child.marker != NO_WORD:
        return MARKED_NOMINAL if child.kind <= NUM else MARKED_CLAUSE
    return CLAUSE if child.kind != VERB and child.auxiliary != NO_WORD else child.kind


cdef inline void attach(Phrase* head, const Phrase* child) noexcept nogil:
    """Children on each side must come from the inside out."""
    if child.word < head.word:
        head.left2, head.left, head.edge = head.left, child.word, child.edge
        head.left_kinds |= 1 << role(child)
        head.n_lefts += head.n_lefts < 6
    else:
        head.right2, head.right = head.right, child.word
        head.right_kinds |= 1 << role(child)
        head.n_rights += head.n_rights < 6
    if child.kind == AUX:
        head.auxiliary = child.word
    elif ADP <= child.kind <= CCONJ and (child.word < head.word or child.kind == ADP):
        head.marker = child.word


cdef inline int distance(int first, int second) noexcept nogil:
    """How far apart two words are, in steps that widen."""
    cdef int gap = second - first
    if first == NO_WORD or second == NO_WORD:
        return 0
    return gap if gap < 6 else 6 if gap < 9 else 7 if gap < 14 else 8
