"""The attributes that a token pattern can name, with spaCy's names and meanings."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any
from unicodedata import category

from nlptools.core.document import Document
from nlptools.core.entities import split_label
from nlptools.core.token import Token
from nlptools.matching.words import Source

NUMBER = re.compile(r"[-+±~]?(?:\d[\d.,]*(?:/\d+)?|[.,]\d+)")
SPELLED = re.compile(
    r"zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|forty"
    r"|(?:thir|four|fif|six|seven|eigh|nine)(?:teen|ty|th|teenth|tieth)|first|second|third"
    r"|ninth|tenth|eleventh|twelfth|twentieth|fortieth|(?:hundred|thousand|[mb]illion|trillion)(?:th)?"
    r"|\d+(?:st|nd|rd|th)|null|eins|millionen|milliarden?"
    r"|(?:(?:ein|zwei|drei|vier|fünf|sechs|sieben|acht|neun)(?:und)?(?=\w{4}))?"
    r"(?:zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf|sechzehn|siebzehn|dreißig"
    r"|(?:zwan|vier|fünf|sech|sieb|acht|neun)zig|hundert|tausend)",
    re.IGNORECASE,
)
URL = re.compile(r"(?i:[a-z][a-z+]*://|www\.)\S+|[\w.-]+\.(?:com|org|net|edu|gov|de)(?:/\S*)?")
EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


@dataclass(frozen=True)
class Attribute:
    source: Source  # all that the value depends on
    kind: type
    of: Callable[[Token], Any]
    is_source: bool = False  # the value is the source itself, so keys can be compared


def normalized(words: list[str]) -> list[str]:
    """Words as matchers see them, in the manner of `Token.norm`."""
    return words if all(map(str.isascii, words)) else Document._of_words([words]).column("norm")


def _shape(text: str) -> str:
    """Xxxxx for Berlin, dd.dd for 12.50: a run is cut after four."""
    kinds = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in text
    )
    return "".join("".join(run)[:4] for _, run in groupby(kinds))


def _entity_label(word: Token) -> str:
    return split_label((word.entity or "O")[2:])[0]


def _features(word: Token) -> str:
    return "|".join(sorted(f"{name}={value}" for name, value in (word.feats or {}).items()))


def _column(source: Source, name: str) -> Attribute:
    read = attrgetter(name)
    return Attribute(source, str, lambda word: read(word) or "", is_source=True)


def _of_text(kind: type, function: Callable[[str], Any]) -> Attribute:
    return Attribute(Source.TEXT, kind, lambda word: function(word.norm))


ATTRIBUTES = {
    "TEXT": _column(Source.TEXT, "norm"),
    "LOWER": Attribute(Source.LOWER, str, lambda word: word.norm.lower(), is_source=True),
    "LEMMA": _column(Source.LEMMA, "lemma"),
    "STEM": _column(Source.STEM, "stem"),
    "POS": _column(Source.POS, "upos"),
    "TAG": _column(Source.TAG, "xpos"),
    "DEP": _column(Source.DEP, "deprel"),
    "MORPH": Attribute(Source.MORPH, str, _features),
    "ENT_TYPE": Attribute(Source.ENT, str, _entity_label),
    "ENT_IOB": Attribute(Source.ENT, str, lambda word: (word.entity or "O")[:1]),
    "LENGTH": _of_text(int, len),
    "SHAPE": _of_text(str, _shape),
    "PREFIX": _of_text(str, lambda text: text[:1]),
    "SUFFIX": _of_text(str, lambda text: text[-3:]),
    "IS_ALPHA": _of_text(bool, str.isalpha),
    "IS_ASCII": _of_text(bool, str.isascii),
    "IS_DIGIT": _of_text(bool, str.isdigit),
    "IS_LOWER": _of_text(bool, str.islower),
    "IS_UPPER": _of_text(bool, str.isupper),
    "IS_TITLE": _of_text(bool, str.istitle),
    "IS_SPACE": _of_text(bool, str.isspace),
    "IS_PUNCT": _of_text(bool, lambda text: all(category(c)[0] == "P" for c in text)),
    "IS_CURRENCY": _of_text(bool, lambda text: all(category(c) == "Sc" for c in text)),
    "LIKE_NUM": _of_text(
        bool, lambda text: bool(NUMBER.fullmatch(text) or SPELLED.fullmatch(text))
    ),
    "LIKE_URL": _of_text(bool, lambda text: bool(URL.fullmatch(text))),
    "LIKE_EMAIL": _of_text(bool, lambda text: bool(EMAIL.fullmatch(text))),
    "IS_STOP": Attribute(Source.STOP, bool, attrgetter("is_stop")),
    "IS_SENT_START": Attribute(Source.PLACE, bool, lambda word: word.i == word.sentence.first),
    "SPACY": Attribute(Source.PLACE, bool, lambda w: w.doc.text[w.end : w.end + 1].isspace()),
}
SYNONYMS = {
    "ORTH": "TEXT",
    "UPOS": "POS",
    "XPOS": "TAG",
    "DEPREL": "DEP",
    "FEATS": "MORPH",
    "SENT_START": "IS_SENT_START",
}
