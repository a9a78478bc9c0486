# The arc-eager transition system (Nivre 2003), with the root after the last word.
#
# A state never changes. It holds the top of the stack and the front of the buffer, and points
# to the state whose top lies below its own, so a move costs the same however deep the stack is.

from nlptools.engine.batch cimport NO_WORD
from nlptools.learning.simd cimport extend_key
from nlptools.parsing.outline cimport Landmarks
from nlptools.parsing.phrase cimport OTHER, Phrase, attach, lone_word


cdef enum:
    SHIFT, REDUCE, LEFT, RIGHT, N_MOVES


cdef struct State:
    Phrase top  # NO_WORD if the stack is empty
    Phrase front  # NO_WORD once only the root is left
    int below, previous  # other states
    int move  # the one that led here
    int n_loose  # words on the stack that have no head
    int last  # the last word of the sentence
    unsigned int stack  # a hash of its words, and of which are attached
    long long score


cdef inline bint is_final(const State* state) noexcept nogil:
    return state.top.word == NO_WORD and state.front.word == NO_WORD


cdef inline unsigned int future(const State* state) noexcept nogil:
    """A hash of all that decides which arcs can still be made."""
    return extend_key(state.stack, 2 * state.front.word + (state.move == REDUCE))


cdef inline bint is_valid(const State* state, int move) noexcept nogil:
    """The last word may enter the stack only if just one word is then left for the root."""
    cdef bint is_last = state.front.word == state.last
    if move == SHIFT:
        # Reducing and then shifting builds the same tree as shifting and reducing later.
        return (state.front.word != NO_WORD and state.move != REDUCE
                and not (is_last and state.n_loose))
    if move == RIGHT:
        return (state.front.word != NO_WORD and state.top.word != NO_WORD
                and not (is_last and state.n_loose > 1))
    return state.top.word != NO_WORD and state.top.attached == (move == REDUCE)


cdef inline void apply(State* states, int source, int move, const Landmarks* outline,
                       State* after) noexcept nogil:
    cdef const State* state = &states[source]
    cdef int following = NO_WORD if state.front.word == state.last else state.front.word + 1
    after.previous, after.move, after.last = source, move, state.last
    after.n_loose = state.n_loose + (move == SHIFT) - (move == LEFT)
    if move == SHIFT or move == RIGHT:
        after.top, after.below = state.front, source
        after.top.attached = move == RIGHT
        after.stack = extend_key(state.stack, 2 * state.front.word + (move == RIGHT))
        after.front = lone_word(following, outline[following].kind)
    else:
        after.top, after.below = states[state.below].top, states[state.below].below
        after.front, after.stack = state.front, states[state.below].stack
        # A right child joins its head's phrase only now that its own is complete.
        if move == REDUCE:
            attach(&after.top, &state.top)
        elif state.front.word != NO_WORD:
            attach(&after.front, &state.top)


cdef inline State initial(int number, int first, int last, const Landmarks* outline) noexcept nogil:
    return State(lone_word(NO_WORD, OTHER), lone_word(first, outline[first].kind),
                 number, -1, SHIFT, 0, last, 0, 0)


# `heads` has the head of each word, and NO_WORD for the root.

cdef inline bint makes_wrong_arc(const State* state, int move, const int* heads) noexcept nogil:
    return (heads[state.top.word] != state.front.word if move == LEFT
            else move == RIGHT and heads[state.front.word] != state.top.word)


cdef inline int oracle(const State* states, int number, const int* heads) noexcept nogil:
    """The move that leads on to a projective gold tree."""
    cdef const State* state = &states[number]
    cdef int front = state.front.word
    if state.top.word == NO_WORD:
        return SHIFT
    if heads[state.top.word] == front:
        return LEFT
    if heads[front] == state.top.word:
        return RIGHT
    while state.top.attached:
        state = &states[state.below]
        if heads[state.top.word] == front or heads[front] == state.top.word:
            return REDUCE
    return SHIFT
