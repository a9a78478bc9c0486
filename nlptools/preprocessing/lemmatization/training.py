"""Training a lemmatizer: learn the rules, then list the words that they get wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, islice
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from nlptools.core.document import Document
from nlptools.core.errors import DataError
from nlptools.core.parts import Arrays, pack_text
from nlptools.preprocessing.lemmatization.edits import BackEdit, FrontEdit, find_edits
from nlptools.preprocessing.lemmatization.examples import (
    Lexicon,
    Row,
    Tag,
    count_rows,
    irregular_words,
    lexicons,
)
from nlptools.preprocessing.lemmatization.lemmatizer import Lemmatizer
from nlptools.preprocessing.lemmatization.rules import key_of_exception, key_of_tag
from nlptools.preprocessing.lemmatization.spelling import (
    LONGEST_WORD,
    Casing,
    extended,
    folded,
    recased,
)
from nlptools.preprocessing.lemmatization.trees import AffixTreeBuilder

Edit = TypeVar("Edit", FrontEdit, BackEdit)

CASING_SAMPLE = 3_000  # of a tag's rarest words
MAX_EDITS = 65_536  # their numbers have 16 bits
LEAST_KNOWN = 2  # a lemma that a model gave only once may be its mistake
MAX_TREE_WORDS = 25_000  # under one tag; rarer words teach nothing new


def train_lemmatizer(
    gold: Iterable[Document],
    silver: Iterable[Document] = (),
    progress: bool = False,
    language_code: str = "xx",
) -> Lemmatizer:
    """Learn from the words that have a lemma. Where the two differ, gold data beats silver."""
    rows = count_rows(gold, silver, language_code)
    if not rows:
        raise DataError("cannot train a lemmatizer: no word of the training data has a lemma")
    alone, both, full = lexicons(rows)
    builder = _Builder(rows)
    with tqdm(desc="lemmatizer", total=4, unit="stage", disable=not progress) as bar:
        builder.learn_rules(alone | full, irregular_words(rows))
        builder.learn_casings(alone | both | full)
        bar.update()
        for lexicon in alone, both, full:  # each falls back on those before it
            builder.learn_exceptions(lexicon)
            bar.update()
    return builder.lemmatizer()


class _Builder:
    def __init__(self, rows: Counter[Row]) -> None:
        self.strings: dict[str, int] = {}
        self.exceptions: dict[int, int] = {}
        self.arrays: Arrays = {}
        self.word_classes: dict[str | None, int] = {}  # by UPOS, and by XPOS where it has none
        self.classes_of_xpos: dict[str | None, int] = {}
        lemmas: Counter[tuple[str, int]] = Counter()
        for (_, lemma, (upos, xpos, _)), count in rows.most_common():
            word_class = self.word_classes.setdefault(upos or xpos, len(self.word_classes))
            self.classes_of_xpos.setdefault(xpos, word_class)
            lemmas[folded(lemma)[0], word_class] += count
        known = [
            extended(word_class + 1, lemma[::-1])
            for (lemma, word_class), count in lemmas.items()
            if count >= LEAST_KNOWN
        ]
        self.arrays["lemma_keys"] = np.array(known, np.uint64)

    def learn_rules(self, lexicon: Lexicon, irregular: set[tuple[str, str]]) -> None:
        """Each word counts once, however common it is, since new words are like rare ones."""
        pairs = {
            tag: dict.fromkeys(
                (folded(word)[0], folded(lemma)[0])
                for word, lemma in islice(words.items(), MAX_TREE_WORDS)
                if (word, lemma) not in irregular
            )
            for tag, words in lexicon.items()
        }
        edits = {pair: find_edits(*pair) for pair in dict.fromkeys(chain(*pairs.values()))}
        fronts = _recurring(front for front, _ in edits.values())
        backs = _recurring(back for _, back in edits.values())
        front_trees, back_trees = AffixTreeBuilder(), AffixTreeBuilder()
        for tag, own in pairs.items():
            regular = [
                (pair[0], fronts[front], backs[back])
                for pair in own
                for front, back in [edits[pair]]
                if front in fronts and back in backs
            ]
            front_trees.add_tree(key_of_tag(*tag), [(word, edit) for word, edit, _ in regular])
            back_trees.add_tree(key_of_tag(*tag), [(word[::-1], edit) for word, _, edit in regular])
        self.arrays |= front_trees.arrays("front") | back_trees.arrays("back")
        self.arrays["front_edits"] = np.array(
            [(inner, self._number(old), self._number(new)) for inner, old, new in fronts], np.intc
        ).reshape(-1, 3)
        self.arrays["back_edits"] = np.array(
            [[*map(self._number, edit)] for edit in backs], np.intc
        ).reshape(-1, 4)

    def learn_casings(self, lexicon: Lexicon) -> None:
        facts = [[*_usual_casings(words), self._word_class(tag)] for tag, words in lexicon.items()]
        self.arrays["tag_keys"] = np.array([key_of_tag(*tag) for tag in lexicon], np.uint64)
        self.arrays["tag_facts"] = np.array(facts, np.intc)

    def learn_exceptions(self, lexicon: Lexicon) -> None:
        """A word's commonest spelling speaks for the others (Went, WENT), until one differs."""
        lemma_of = self.lemmatizer().lemma
        for tag, words in lexicon.items():
            key, seen = key_of_tag(*tag), set()
            for word, lemma in words.items():
                lower, lower_lemma = folded(word)[0], folded(lemma)[0]
                if (
                    lower not in seen
                    and folded(lemma_of(word, *tag)[:LONGEST_WORD])[0] != lower_lemma
                ):
                    self.exceptions[key_of_exception(key, lower, False)] = self._number(lower_lemma)
                seen.add(lower)
        lemma_of = self.lemmatizer().lemma
        for tag, words in lexicon.items():
            key = key_of_tag(*tag)
            for word, lemma in words.items():
                if lemma_of(word, *tag) != lemma:
                    self.exceptions[key_of_exception(key, word, True)] = self._number(lemma)

    def lemmatizer(self) -> Lemmatizer:
        return Lemmatizer(
            self.arrays
            | {
                "text": pack_text("".join(self.strings)),
                "lengths": np.array([len(string) for string in self.strings], np.uint8),
                "exception_keys": np.array(list(self.exceptions), np.uint64),
                "exception_lemmas": np.array(list(self.exceptions.values()), np.intc),
            }
        )

    def _number(self, string: str) -> int:
        return self.strings.setdefault(string, len(self.strings))

    def _word_class(self, tag: Tag) -> int:
        upos, xpos, _ = tag
        return self.word_classes[upos] if upos else self.classes_of_xpos[xpos]


def _recurring(edits: Iterable[Edit]) -> dict[Edit, int]:
    """Numbers for the edits that are rules. One that only a single word needs is an exception."""
    counts = Counter(edits).most_common(MAX_EDITS)
    return {edit: number for number, (edit, count) in enumerate(counts) if count > 1}


def _usual_casings(words: dict[str, str]) -> list[int]:
    """For each way to write a word, the way to write its lemma that is right most often."""
    right: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for word, lemma in list(words.items())[-CASING_SAMPLE:]:
        written, lower = folded(word)[1], folded(lemma)[0]
        for casing in Casing.MIXED, Casing.LOWER, Casing.TITLE:
            if (written, casing) != (Casing.MIXED, Casing.TITLE):  # inner capitals are meant
                right[written][casing] += recased(lower, word, casing) == lemma
    return [
        right[written].most_common(1)[0][0] if written in right else -1
        for written in range(Casing.N_CASINGS)
    ]
