"""Making the tags of a user's tagger serve the later steps."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from nlptools.core.document import Document
from nlptools.preprocessing.tagging.interface import AbstractTagger
from nlptools.preprocessing.tagging.tagger import Analysis
from nlptools.preprocessing.tagsets import fill_upos

COLUMNS = Analysis._fields


class UserTags:
    """Runs a tagger on documents, and maps each UPOS that it leaves out from the XPOS."""

    def __init__(self, tagger: AbstractTagger, docs: list[Document], lang: str) -> None:
        for doc in docs:
            for word in doc:
                word.upos = word.xpos = word.feats = word.tag_probability = None
        tagger.tag_documents(docs)
        self._lang = lang
        self._mapped: dict[Document, dict[int, str]] = {}
        for doc in docs:
            missing = [i for i, upos in enumerate(doc.column("upos")) if upos is None]
            self._map(doc, missing)

    def _map(self, doc: Document, words: list[int]) -> None:
        fill_upos(doc, words, self._lang)
        self._mapped[doc] = {i: doc[i].upos for i in words}

    def refine(self, docs: list[Document]) -> None:
        """Map again with the lemmas and relations, unless someone has set the UPOS since."""
        for doc in docs:
            mapped = self._mapped.get(doc, {})
            self._map(doc, [i for i, upos in mapped.items() if doc[i].upos == upos])

    @contextmanager
    def completed(
        self, docs: list[Document], guess: Callable[[list[Document]], Sequence[Analysis]]
    ) -> Iterator[None]:
        """For a while, give each word a whole analysis that agrees with the user's tags.

        Our models have learnt from UPOS, XPOS and features together, and do badly without one.
        `guess` runs our own tagger, and returns all the analyses that it knows.
        """
        given = [[doc.column(name) for name in COLUMNS] for doc in docs]
        probabilities = [[word.tag_probability for word in doc] for doc in docs]
        known = guess(docs)
        for doc, columns in zip(docs, given, strict=True):
            guesses = zip(*map(doc.column, COLUMNS), strict=True)
            for word, theirs, ours in zip(doc, zip(*columns, strict=True), guesses, strict=True):
                if word.i in self._mapped.get(doc, ()) and theirs[1] == ours[1]:
                    continue  # our UPOS for this XPOS is better than a mapped one
                word.upos, word.xpos, word.feats = _closest(Analysis(*theirs), ours, known)
        yield
        for doc, columns, own in zip(docs, given, probabilities, strict=True):
            for name, values in zip(COLUMNS, columns, strict=True):
                doc.set_column(name, values)
            for word, probability in zip(doc, own, strict=True):
                word.tag_probability = probability


def _closest(
    given: Analysis, guess: Sequence[str], known: Sequence[Analysis]
) -> Sequence[str | None]:
    if all(tag in (None, guessed) for tag, guessed in zip(given, guess, strict=True)):
        return guess
    return max(
        [guess, *known],
        key=lambda other: (
            (other[0] == given.upos) + 2 * (given.xpos is not None and other[1] == given.xpos),
            other[2] == given.feats,
            other[1] == guess[1],
            other[2] == guess[2],
        ),
    )
