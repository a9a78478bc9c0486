"""Matching patterns over the dependency tree."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from nlptools.core.span import Span
from nlptools.core.token import Token
from nlptools.matching.base import BaseMatcher, Search, check_list_of_dicts
from nlptools.matching.token_patterns import Condition, read_token
from nlptools.matching.trees import RELATIONS, TreeSearch

MAX_NODES = 100


class DependencyMatch(Span):
    """The span from the first to the last matched word, with `words` by their names."""

    __slots__ = ("_indexes", "_names")
    _indexes: tuple[int, ...]
    _names: tuple[str, ...]

    @property
    def words(self) -> dict[str, Token]:
        return {name: self.doc[i] for name, i in zip(self._names, self._indexes, strict=True)}

    def _identity(self) -> tuple[Any, ...]:
        return *super()._identity(), self._names, self._indexes


class Node(NamedTuple):
    name: str
    conditions: list[Condition]
    left: int  # the earlier node that it is related to; -1 for the anchor
    relation: str | None


class DependencyMatcher(BaseMatcher[DependencyMatch]):
    """Finds spaCy's dependency patterns. The first dict names an anchor by RIGHT_ID and
    RIGHT_ATTRS, and each further one also has a LEFT_ID and a REL_OP that lead to it."""

    def add(self, label: str, patterns: Iterable[Sequence[Mapping[str, Any]]]) -> None:
        self._add(label, patterns, _nodes)

    def _compile(self) -> Search[DependencyMatch]:
        patterns = [(label, nodes) for label, group in self._patterns.items() for nodes in group]
        return TreeSearch(patterns, DependencyMatch)


def _nodes(pattern: Any) -> list[Node]:
    check_list_of_dicts(pattern)
    if len(pattern) > MAX_NODES:
        raise ValueError(f"a pattern has at most {MAX_NODES} nodes, not {len(pattern)}")
    nodes: list[Node] = []
    for entry in pattern:
        keys = ["LEFT_ID", "REL_OP", "RIGHT_ID", "RIGHT_ATTRS"][0 if nodes else 2 :]
        if not isinstance(entry, Mapping) or set(entry) != set(keys):
            raise ValueError(f"node {len(nodes) + 1} must have the keys {keys}, but is {entry!r}")
        names, name = [node.name for node in nodes], entry["RIGHT_ID"]
        if not isinstance(name, str) or name in names:
            raise ValueError(f"RIGHT_ID must be a new name, not {name!r}")
        if nodes and entry["LEFT_ID"] not in names:
            raise ValueError(f"LEFT_ID {entry['LEFT_ID']!r} is none of the earlier nodes {names}")
        if nodes and entry["REL_OP"] not in list(RELATIONS):
            raise ValueError(f"REL_OP {entry['REL_OP']!r} is none of {' '.join(RELATIONS)}")
        conditions, quantifier = read_token(entry["RIGHT_ATTRS"])
        if quantifier is not None:
            raise ValueError(f"the node {name!r} is exactly one word, so it takes no OP")
        left = names.index(entry["LEFT_ID"]) if nodes else -1
        nodes.append(Node(name, conditions, left, entry.get("REL_OP")))
    return nodes
