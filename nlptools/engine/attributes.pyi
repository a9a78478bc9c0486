from collections.abc import Iterable

from nlptools.lexicon.lexicon import Lexicon

SPELLED: tuple[str, ...]
FROM_LEXICON: tuple[str, ...]
FROM_TAGS: tuple[str, ...]
ATTRIBUTES: tuple[str, ...]

def usable(templates: Iterable[str], lexicon: Lexicon | None) -> list[str]: ...
def spelled(word: str) -> list[str]: ...

class WordTypes:
    def __init__(self, lexicon: Lexicon | None) -> None: ...
