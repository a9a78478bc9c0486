"""Matching sequences of words by their attributes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from nlptools.core.span import Span
from nlptools.matching.base import BaseMatcher, Search, check_list_of_dicts
from nlptools.matching.sequences import SequenceSearch
from nlptools.matching.token_patterns import Condition, read_token

MAX_REPEATS = 1000
COUNTS = {None: "{1}", "1": "{1}", "!": "{1}", "?": "{0,1}", "*": "{0,}", "+": "{1,}"}


class Element(NamedTuple):
    conditions: list[Condition]
    negated: bool = False
    optional: bool = False
    repeats: bool = False


class Pattern(NamedTuple):
    elements: list[Element]
    greedy: str | None


class Matcher(BaseMatcher[Span]):
    """Finds spaCy's token patterns, such as [{"POS": "ADJ", "OP": "+"}, {"LEMMA": "house"}]."""

    def add(
        self,
        label: str,
        patterns: Iterable[Sequence[Mapping[str, Any]]],
        *,
        greedy: str | None = None,
    ) -> None:
        """With `greedy`, the matches of the label do not overlap: "FIRST" keeps the one that
        starts first, at its longest, and "LONGEST" keeps the longest. The last call decides."""
        if greedy not in (None, "FIRST", "LONGEST"):
            raise ValueError(f"greedy must be 'FIRST', 'LONGEST' or None, not {greedy!r}")
        self._add(label, patterns, lambda pattern: Pattern(_elements(pattern), greedy))

    def _compile(self) -> Search[Span]:
        return SequenceSearch(
            [
                (label, [pattern.elements for pattern in patterns], patterns[-1].greedy)
                for label, patterns in self._patterns.items()
                if patterns
            ]
        )


def _elements(pattern: Any) -> list[Element]:
    """Spell out the counts: x+ is x x*, and x{1,3} is x x? x?."""
    check_list_of_dicts(pattern)
    elements = []
    for conditions, quantifier in map(read_token, pattern):
        least, most = _counts(quantifier)
        elements += [Element(conditions, negated=quantifier == "!")] * least
        if most is None:
            elements.append(Element(conditions, optional=True, repeats=True))
        else:
            elements += [Element(conditions, optional=True)] * (most - least)
    return elements


def _counts(quantifier: Any) -> tuple[int, int | None]:
    counts = COUNTS.get(quantifier, quantifier) if isinstance(quantifier, str | None) else ""
    found = re.fullmatch(r"\{(?=,?\d)(\d*)(,?)(\d*)\}", counts or "")
    if not found:
        raise ValueError(f"OP must be ?, *, +, !, {{n}}, {{n,m}}, {{n,}} or {{,m}}: {quantifier!r}")
    least = int(found[1] or 0)
    most = int(found[3]) if found[3] else None if found[2] else least
    if not least <= (least if most is None else most) <= MAX_REPEATS:
        raise ValueError(f"the counts of {quantifier!r} must rise, to at most {MAX_REPEATS}")
    return least, most
