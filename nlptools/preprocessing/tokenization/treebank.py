"""What the tokenizer learns from: running text with the right answers, and counts of its words."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nlptools.core.document import Document
from nlptools.core.span import Span
from nlptools.core.strings import hash_text
from nlptools.formats.conllu import opens_paragraph
from nlptools.lang.language import Language
from nlptools.preprocessing.tokenization.characters import character_classes
from nlptools.preprocessing.tokenization.lexical import LISTS, Lexical
from nlptools.preprocessing.tokenization.pieces import Cut, Flag, Vocabulary

MIN_COUNT = 2  # rarer words stay unknown, so that training meets unknown words too
RARE = 0.05  # a reading of a contraction with a smaller share is taken for a slip
OPENER_SHARE = 0.7
MIN_ATTACHED_SHARE = 0.005  # of tokens, in data that records its spaces
OPENING, CLOSING = set("(["), set(".,;:!?)]")


class GoldToken(NamedTuple):
    start: int  # in the running text
    form: str
    cuts: list[int]  # where its later words start, if they have spans of their own
    contracted: str  # else its words, with tabs between them
    tag: str | None
    opens_sentence: bool


class Treebank:
    """Gold documents as one text. `cuts` has the `Cut` before each character."""

    def __init__(self, docs: list[Document]) -> None:
        texts: list[str] = []
        self.tokens: list[GoldToken] = []
        offset = 0
        # If nearly every sentence is a paragraph, only joining them shows how sentences end.
        n_sentences = sum(doc.n_sentences for doc in docs)
        has_paragraphs = sum(map(opens_paragraph, docs)) < 0.9 * n_sentences
        for doc in docs:
            separator = "\n\n" if has_paragraphs and opens_paragraph(doc) else " "
            offset += len(separator)
            texts += separator, doc.text
            for sentence in doc.sentences:
                self.tokens += _tokens(doc.text, sentence, offset)
            offset += len(doc.text)
        self.text = "".join(texts)
        attached = sum(not self.text[token.start - 1].isspace() for token in self.tokens)
        if attached < MIN_ATTACHED_SHARE * len(self.tokens):
            self._attach_punctuation()
        self.cuts = np.full(len(self.text) + 1, Cut.NO_CUT, np.uint8)
        self.cuts[[token.start for token in self.tokens]] = Cut.TOKEN_CUT
        self.cuts[[cut for token in self.tokens for cut in token.cuts]] = Cut.WORD_CUT

    def _attach_punctuation(self) -> None:
        """The data has a space after every word: set every other sentence as people write it."""
        parts: list[str] = []
        tokens = []
        end = shift = n_sentences = 0
        for token in self.tokens:
            n_sentences += token.opens_sentence
            gap = self.text[end : token.start]
            inside = n_sentences % 2 and not token.opens_sentence
            if inside and (token.form in CLOSING or parts[-1] in OPENING):
                gap, shift = "", shift + len(gap)
            parts += gap, token.form
            end = token.start + len(token.form)
            cuts = [cut - shift for cut in token.cuts]
            tokens.append(token._replace(start=token.start - shift, cuts=cuts))
        self.text, self.tokens = "".join(parts), tokens

    def lexical(self, language: Language) -> Lexical:
        classes = character_classes()
        key_of = Vocabulary(classes, np.zeros(0, np.uint64), np.zeros((0, 4), np.intc)).key

        def keys_of(form: str) -> list[int]:
            return sorted({key_of(form), key_of(unicodedata.normalize("NFD", form))})

        by_form: defaultdict[str, list[GoldToken]] = defaultdict(list)
        by_key: defaultdict[int, list[GoldToken]] = defaultdict(list)
        for token in self.tokens:
            by_form[token.form].append(token)
        for form, tokens in by_form.items():
            for key in keys_of(form):
                by_key[key] += tokens
        if any(token.contracted for token in self.tokens):
            for form, *words in map(str.split, language.word_list("contractions")):
                for key in keys_of(form):
                    by_key.setdefault(key, [GoldToken(0, form, [], "\t".join(words), None, False)])

        entries = {}
        contractions: list[str] = []
        for key, tokens in by_key.items():
            readings = Counter(token.contracted.lower() for token in tokens if token.contracted)
            share = readings.total() / len(tokens)
            tag, casing, flags = _describe(tokens) if len(tokens) >= MIN_COUNT else (0, 0, 0)
            if share > RARE:
                flags |= Flag.AMBIGUOUS * (share < 1 - RARE)
                entries[key] = tag, casing, flags, len(contractions)
                contractions.append(readings.most_common(1)[0][0])
            elif len(tokens) >= MIN_COUNT:
                entries[key] = tag, casing, flags, -1
        return Lexical(
            classes,
            np.array(list(entries), np.uint64),
            np.array(list(entries.values()), np.intc).reshape(-1, 4),
            contractions,
            {name: " ".join(language.word_list(name)).split() for name in LISTS},
        )


def _tokens(text: str, sentence: Span, offset: int) -> Iterator[GoldToken]:
    words = list(sentence)
    i = 0
    while i < len(words):
        first, stop = words[i], i + 1
        form = first.multiword or text[first.start : first.end]
        while first.multiword and stop < len(words) and words[stop].start < first.start + len(form):
            stop += 1
        starts = [word.start + offset for word in words[i:stop]]
        if len(set(starts)) == len(starts):
            cuts, contracted = starts[1:], ""
        else:
            cuts, contracted = [], "\t".join(p for w in words[i:stop] for p in w.text.split())
        yield GoldToken(starts[0], form, cuts, contracted, first.upos or first.xpos, i == 0)
        i = stop


def _describe(tokens: list[GoldToken]) -> tuple[int, int, int]:
    """A word's commonest tag, how it is capitalised, and its flags."""
    [(tag, _)] = Counter(token.tag for token in tokens).most_common(1)
    capitals = [token for token in tokens if token.form[:1].isupper()]
    openings = sum(token.opens_sentence for token in capitals)
    inside = len(capitals) - openings
    # The share of its capitals that open a sentence, in steps; a word that is mostly in lower
    # case starts with the benefit of the doubt.
    lower = (len(tokens) - len(capitals) + 0.5) / (len(tokens) - openings + 1)
    share = (openings + lower) / (len(capitals) + 1)
    is_opener = share >= OPENER_SHARE and (openings >= 3 or (openings > 0 and not inside))
    flags = Flag.OPENER * (is_opener and tag not in ("NOUN", "PROPN", "ADJ"))
    flags |= Flag.VERB * (tag in ("VERB", "AUX"))
    return hash_text(tag or "") & 0xFFFF, 1 + int(5 * share), flags
