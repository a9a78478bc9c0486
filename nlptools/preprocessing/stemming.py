"""Stems, from the Porter and Snowball algorithms of PyStemmer."""

import Stemmer as snowball

from nlptools.core.document import Document


class Stemmer:
    """A pipeline step that gives each word its `stem`.

    `algorithm` is "porter", the name of a Snowball stemmer ("english") or a language code ("de").
    """

    def __init__(self, algorithm: str = "english") -> None:
        if not isinstance(algorithm, str):
            raise TypeError(f"expected the name of a stemmer or a language code, not {algorithm!r}")
        self.algorithm = algorithm.lower()
        try:
            snowball.Stemmer(self.algorithm)
        except (KeyError, UnicodeError):
            known = ", ".join(snowball.algorithms())
            raise ValueError(
                f"there is no stemmer for {algorithm!r}: give a language code or one of {known}"
            ) from None

    def __call__(self, doc: Document) -> Document:
        norms = doc.column("norm")
        # A Snowball stemmer has state, so threads cannot share one; making one is cheap.
        stem_word = snowball.Stemmer(self.algorithm, 0).stemWord
        stems = {}
        for norm in set(norms):
            lower = norm.lower()
            try:
                stems[norm] = stem_word(lower.replace("’", "'")) or lower
            except UnicodeEncodeError:  # a lone surrogate
                stems[norm] = lower
        doc.stems = [stems[norm] for norm in norms]
        return doc

    def __repr__(self) -> str:
        return f"Stemmer({self.algorithm!r})"
