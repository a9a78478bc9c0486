"""The facts about a language that no treebank teaches."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path


@dataclass(frozen=True)
class Language:
    code: str
    particle_verb: str = "{verb} {particle}"  # the lemma of a separated verb

    def word_list(self, name: str) -> list[str]:
        """The lines of lang/<code>/<name>.txt, less comments; none if there is no such list."""
        path = Path(__file__).parent / self.code / f"{name}.txt"
        lines = path.read_text("utf-8").splitlines() if path.is_file() else []
        return [line for line in lines if line and not line.startswith("# ")]

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return frozenset(self.word_list("stop_words"))


@cache
def language(code: str) -> Language:
    """Any code will do: an unknown language has no word lists."""
    if not code.replace("-", "").replace("_", "").isalnum():
        raise ValueError(f"{code!r} is not a language code such as 'en'")
    code = code.lower()
    return Language(code, "{particle}{verb}") if code == "de" else Language(code)
