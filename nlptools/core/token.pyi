from collections.abc import Iterator
from typing import Any

from nlptools.core.columns import Columns
from nlptools.core.document import Document
from nlptools.core.span import Sentence
from nlptools.core.vectors import HasVector, Vector

# An attribute is None until its step has run; `Any` spares callers a check at each use.
class Token:
    doc: Document
    i: int
    text: str
    norm: str
    start: int
    end: int
    sentence: Sentence
    multiword: str | None
    upos: str | Any
    xpos: str | Any
    feats: dict[str, str] | Any
    tag_probability: float | Any
    lemma: str | Any
    joined_lemma: str | Any
    stem: str | Any
    entity: str | Any
    entity_probability: float | Any
    head: Token | Any
    deprel: str | Any
    depth: int | Any
    children: list[Token] | Any
    lefts: list[Token] | Any
    rights: list[Token] | Any
    n_lefts: int | Any
    n_rights: int | Any
    subtree: list[Token] | Any
    ancestors: list[Token] | Any
    left_edge: Token | Any
    right_edge: Token | Any
    is_stop: bool | Any
    prob: float | Any
    cluster: str | Any
    vector: Vector | Any
    raw: str
    PoS: str | Any
    repr: str
    def __init__(self, doc: Columns, i: int) -> None: ...
    def similarity(self, other: HasVector) -> float: ...
    def get(self) -> str: ...

def tokens(doc: Columns, first: int, stop: int) -> Iterator[Token]: ...
