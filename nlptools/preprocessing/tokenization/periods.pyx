"""The periods that belong to a word only in some places: no. 14, am 3. Mai, J. Smith."""

from nlptools.preprocessing.tokenization.pieces cimport (
    DIGIT,
    LOWER,
    OPENER,
    UPPER,
    Piece,
    is_alphabetic,
)
from nlptools.preprocessing.tokenization.rules cimport (
    AFTER_ORDINAL,
    BEFORE_NUMBER,
    BEFORE_ORDINAL,
    ENDING,
)


cdef void attach_periods(Pieces words, Rules rules) noexcept nogil:
    """Join each such period to the word before it."""
    cdef Py_ssize_t i, kept = 0
    for i in range(words.size):
        if kept and is_period(&words.at[i]) and keeps_period(words, rules, kept - 1, i + 1):
            words.at[kept - 1].end = words.at[i].end
            words.vocabulary.describe(words.text, &words.at[kept - 1])
            words.vocabulary.look_up(&words.at[kept - 1])
        else:
            words.at[kept] = words.at[i]
            kept += 1
    words.size = kept


cdef bint is_opener(Pieces words, Py_ssize_t i) noexcept nogil:
    """Is word i one such as "The", whose capital shows that a sentence begins?"""
    cdef Piece* word = &words.at[i]
    if word.end - word.start == 1 and i + 1 < words.size and is_period(word + 1):
        return False  # an initial
    return word.kind == UPPER and word.entry.flags & OPENER


cdef inline bint is_period(const Piece* word) noexcept nogil:
    return word.kind == c"." and word.end - word.start == 1 and not word.spaced


cdef bint keeps_period(Pieces words, Rules rules, Py_ssize_t i, Py_ssize_t after) noexcept nogil:
    cdef Piece* word = &words.at[i]
    cdef bint is_initial = rules.has_lists and word.kind == UPPER and word.end == word.start + 1
    if is_initial and i and (word - 1).last == c"." and (word - 1).end == (word - 1).start + 2:
        return True  # z. B., J. R. R.
    if after == words.size:
        return False
    cdef Piece* following = &words.at[after]
    if following.kind == DIGIT:
        if rules.lists(words.text, word.start, word.end + 1) & BEFORE_NUMBER:
            return True
    if is_opener(words, after):
        return False
    if rules.has_lists and is_alphabetic(word.kind):
        if following.kind == c"," and not following.spaced:  # no sentence ends in ".,"
            return True
        if rules.lists(words.text, max(word.start, word.end - 3), word.end + 1) & ENDING:
            return True
    if rules.has_ordinals and is_numeral(words, word):
        if rules.lists(words.text, following.start, following.end) & AFTER_ORDINAL:
            return True
        if following.kind == LOWER or <Py_UCS4>following.kind in ",-/" and not following.spaced:
            return True
        if i == 0 or word.kind == UPPER:  # a numbered item, or a monarch
            return True
        if i > 1 and (word - 2).kind == DIGIT and (word - 2).last == c".":  # 2. und 3.
            return True
        if word.kind == DIGIT and (word - 1).kind in (c".", c":"):
            return word.spaced
        return rules.lists(words.text, (word - 1).start, (word - 1).end) & BEFORE_ORDINAL
    return (is_initial and word.last != c"i" and is_alphabetic(following.kind)
            and (word.spaced or i == 0 or <Py_UCS4>(word - 1).last in '(".-'))


cdef bint is_numeral(Pieces words, const Piece* word) noexcept nogil:
    """Up to three digits, a day and a month such as 24.12, or a small Roman number."""
    cdef int i, digits = 0
    if word.end - word.start > 5:
        return False
    for i in range(word.start, word.end):
        if word.kind != DIGIT:
            if <Py_UCS4>words.text[i] not in "IVX":
                return False
        elif words.text[i] == c".":
            digits = 1
        elif c"0" <= words.text[i] <= c"9" and digits < 3:
            digits += 1
        else:
            return False
    return True
