"""Describing the way from a word to its lemma, so that it carries over to other words."""

from typing import NamedTuple

VOWELS = "aeiouyàáâãäåæèéêëìíîïòóôõöøùúûüý"
LONGEST_PREFIX = 4


class FrontEdit(NamedTuple):
    """A change before the stem's end: ge|macht, auf|zu|machen, Irish b|h|ean."""

    inner: bool = False  # anywhere after the first letter, rather than at it
    old: str = ""
    new: str = ""


class BackEdit(NamedTuple):
    """A new ending, and perhaps new vowels before it: H|äu|s|er."""

    old: str = ""
    new: str = ""
    old_vowels: str = ""
    new_vowels: str = ""


def find_edits(word: str, lemma: str) -> tuple[FrontEdit, BackEdit]:
    """The edits that change the fewest letters."""
    best = FrontEdit(), _back_edit(word, lemma)
    if len(best[1].new) < 3:  # so most of the lemma is explained
        return best
    least = _cost(best[1]) - 1
    for at in range(len(_shared_start(word, lemma)) + 1):
        for old in range(1, LONGEST_PREFIX + 1):
            for new in range(3 if at == 0 else 1):
                if at + old < len(word) and word[at + old] == lemma[at + new : at + new + 1]:
                    back = _back_edit(lemma[: at + new] + word[at + old :], lemma)
                    if old + new + _cost(back) < least:
                        least = old + new + _cost(back)
                        best = FrontEdit(at > 0, word[at : at + old], lemma[at : at + new]), back
    return best


def _back_edit(word: str, lemma: str) -> BackEdit:
    same = len(_shared_start(word, lemma))
    plain = BackEdit(word[same:], lemma[same:])
    if not (plain.old and plain.new):
        return plain
    start = same - len(_leading_vowels(word[:same][::-1]))
    old, new = _leading_vowels(word[start:]), _leading_vowels(lemma[start:])
    word_rest, lemma_rest = word[start + len(old) :], lemma[start + len(new) :]
    between = _shared_start(word_rest, lemma_rest)
    if old and new and between and old not in between:
        return BackEdit(word_rest[len(between) :], lemma_rest[len(between) :], old, new)
    return plain


def _shared_start(first: str, second: str) -> str:
    for at, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return first[:at]
    return min(first, second, key=len)


def _leading_vowels(text: str) -> str:
    return text[: len(text) - len(text.lstrip(VOWELS))]


def _cost(edit: BackEdit) -> int:
    return len(edit.old) + len(edit.new) + bool(edit.old_vowels)
