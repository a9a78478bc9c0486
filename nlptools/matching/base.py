"""What the matchers share: patterns under labels, compiled when they are first used."""

from collections.abc import Callable, Iterable, Mapping
from threading import Lock
from typing import Any, Generic, TypeVar

from nlptools.core.document import Document
from nlptools.core.span import Span

Found = TypeVar("Found", bound=Span)
Search = Callable[[Document | Span], list[Found]]

# A compiled search never changes, so only changing the patterns and compiling them need a lock.
_LOCK = Lock()


class BaseMatcher(Generic[Found]):
    def __init__(self) -> None:
        self._patterns: dict[str, list[Any]] = {}
        self._search: Search[Found] | None = None

    def __call__(self, target: Document | Span) -> list[Found]:
        """The matches in a Document or Span, ordered by their first word and then their last."""
        search = self._search
        if search is None:
            with _LOCK:
                search = self._search = self._search or self._compile()
        return search(target)

    def __len__(self) -> int:
        return len(self._patterns)

    def __contains__(self, label: str) -> bool:
        return label in self._patterns

    def __getstate__(self) -> dict[str, Any]:
        patterns = {label: list(patterns) for label, patterns in self._patterns.items()}
        return {**self.__dict__, "_patterns": patterns, "_search": None}

    def remove(self, label: str) -> None:
        """Forget a label and its patterns."""
        with _LOCK:
            if self._patterns.pop(label, None) is None:
                raise ValueError(f"the matcher has no label {label!r}")
            self._search = None

    def _add(self, label: str, patterns: Iterable[Any], read: Callable[[Any], Any]) -> None:
        """Add all of the patterns or, if `read` refuses one, none."""
        if not isinstance(label, str):
            raise TypeError(f"a label must be a string, not {label!r}")
        if isinstance(patterns, str | Mapping | Document | Span | None):
            raise TypeError("add() takes a list of patterns: write add(label, [pattern])")
        checked = []
        for number, pattern in enumerate(patterns, 1):
            try:
                checked.append(read(pattern))
            except ValueError as error:
                raise ValueError(f"pattern {number} of {label!r}: {error}") from None
        with _LOCK:
            self._patterns.setdefault(label, []).extend(checked)
            self._search = None

    def _compile(self) -> Search[Found]:
        raise NotImplementedError


def check_list_of_dicts(pattern: Any) -> None:
    if not isinstance(pattern, list | tuple) or not pattern:
        raise ValueError(
            f"expected a list of one or more dicts, as in add(label, [[{{...}}]]), not {pattern!r}"
        )
