"""Many words that cost little to load."""

from collections.abc import Iterable
from functools import cached_property

from nlptools.core.strings import KeyMap


class WordList:
    """Numbered words, kept as one text with a word a line. The rest is made on first use."""

    def __init__(self, lines: str) -> None:
        self.lines = lines
        self.size = lines.count("\n")
        if lines and not lines.endswith("\n"):
            raise ValueError("a list of words must end in a line feed")

    @classmethod
    def of(cls, words: Iterable[str]) -> "WordList":
        return cls("".join(f"{word}\n" for word in words))

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return WordList, (self.lines,)

    @cached_property
    def keys(self) -> KeyMap:
        return KeyMap.of_lines(self.lines)

    @cached_property
    def texts(self) -> list[str]:
        return self.lines.split("\n")[:-1]

    def find_any_case(self, word: str) -> int:
        """The number of the word as written, else in another letter case, else -1."""
        for spelling in (word, word.lower(), word.capitalize(), word.upper()):
            if (number := self.keys.find(spelling)) >= 0:
                return number
        return -1
