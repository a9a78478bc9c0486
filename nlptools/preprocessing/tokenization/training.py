"""Training a tokenizer: first the cuts within a chunk, then the gaps between the words."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from nlptools.core.document import Document
from nlptools.core.errors import DataError
from nlptools.lang.language import Language
from nlptools.learning.crf import Crf
from nlptools.learning.crf_training import CrfOptions, train_crf
from nlptools.learning.features import Table
from nlptools.learning.templates import Templates
from nlptools.preprocessing.tokenization import sentences, words
from nlptools.preprocessing.tokenization.pieces import ATTRIBUTES, Cut, Vocabulary
from nlptools.preprocessing.tokenization.rules import Rules
from nlptools.preprocessing.tokenization.scanner import Scanner
from nlptools.preprocessing.tokenization.sentences import Decision
from nlptools.preprocessing.tokenization.templates import SENTENCE_TEMPLATES, WORD_TEMPLATES
from nlptools.preprocessing.tokenization.tokenizer import Tokenizer
from nlptools.preprocessing.tokenization.treebank import Treebank

Rows = NDArray[np.uint32]
Keys = NDArray[np.uint64]
Chunks = Counter[tuple[str, bytes]]  # a chunk with its gold cuts

WORD_OPTIONS = CrfOptions(passes=12, bits=17, dropout=0.2, cost=1.0)
SENTENCE_OPTIONS = CrfOptions(passes=12, bits=18, dropout=0.3)
MIN_STEPS = 20_000  # items met in training: a small treebank needs more passes
MIN_HOSTS = 10  # an affix is a seam if it is cut from so many different words,
MIN_SEAM_SHARE = 0.15  # and from this share of those that have it
MIN_AFFIXED_SHARE = 0.003  # of the different chunks
QUIET_SHARE = 0.02
MIN_QUIET_COUNT = 50

NO_KEYS = np.zeros(0, np.uint64)


def train_tokenizer(
    docs: list[Document], language: Language, seed: int = 0, progress: bool = False
) -> Tokenizer:
    """Learn from gold documents where tokens, words and sentences end."""
    treebank = Treebank(docs)
    if not treebank.tokens:
        raise DataError("cannot train a tokenizer: the training data has no words")
    lexical = treebank.lexical(language)
    rules = lexical.rules()
    chunks = Counter(
        (match[0], treebank.cuts[match.start() : match.end()].tobytes())
        for match in re.finditer(r"\S+", treebank.text)
    )
    seams = _find_seams(chunks, rules, lexical.vocabulary)
    word_crf = _train_words(chunks, words.WordSplitter(rules, seams), seed, progress)
    scanner = Scanner(
        words.WordSplitter(rules, seams, word_crf),
        sentences.SentenceSplitter(rules, NO_KEYS),
        lexical.contractions,
    )
    quiet_gaps, sentence_crf = _train_sentences(treebank, scanner, seed, progress)
    return Tokenizer(lexical, seams, word_crf, quiet_gaps, sentence_crf)


def _find_seams(chunks: Chunks, rules: Rules, vocabulary: Vocabulary) -> Keys:
    """The keys of the affixes that are often cut off, and of other words that usually are cut."""
    splitter = words.WordSplitter(rules, NO_KEYS)
    hosts: defaultdict[int, set[int]] = defaultdict(set)
    cut_from: defaultdict[int, set[int]] = defaultdict(set)
    balance: Counter[int] = Counter()  # how much more often a word is cut at a place than not
    cut_places = []
    for (chunk, cuts), count in chunks.items():
        for place, prefix, suffix, both in splitter.possible_seams(chunk):
            is_cut = cuts[place] != Cut.NO_CUT
            balance[both] += count if is_cut else -count
            for affix in prefix, suffix:
                hosts[affix].add(both)
                if is_cut:
                    cut_from[affix].add(both)
            if is_cut:
                cut_places.append((chunk, place, {prefix, suffix}, both))

    seams = {
        affix
        for affix, cut in cut_from.items()
        if len(cut) >= max(MIN_HOSTS, MIN_SEAM_SHARE * len(hosts[affix]))
    }
    plain = [found & seams for chunk, _, found, _ in cut_places if chunk.isalpha()]
    if sum(map(bool, plain)) >= MIN_AFFIXED_SHARE * len(chunks):
        seams.add(words.ANY_AFFIX)
    else:  # a few typing errors are not worth a look inside every word
        seams.difference_update(*plain)
    for chunk, place, _, both in cut_places:
        if balance[both] > 1:  # the word's own key keeps it off the kernel's fast path
            letters = (run for run in re.finditer(r"[^\W\d_]+", chunk) if run.end() > place)
            seams |= {both, vocabulary.key(next(letters)[0])}
    return np.array(sorted(seams), np.uint64)


def _train_words(chunks: Chunks, splitter: words.WordSplitter, seed: int, progress: bool) -> Crf:
    examples, labels = [], []
    for (chunk, cuts), count in chunks.items():
        pieces, items = splitter.examples(chunk)
        if items.size:
            repeats = math.ceil(count**0.5)  # a common chunk needs no more
            examples += [(pieces, items)] * repeats
            labels += [cuts[place] for place in items[words.FIELDS.index("place")]] * repeats
    templates = Templates(WORD_TEMPLATES, ATTRIBUTES, words.FIELDS)
    pieces, items = _join(examples, words.FIELDS, words.WORD_FIELDS)
    options = _options(WORD_OPTIONS, len(labels), seed)
    return train_crf(
        templates,
        words.GROUPS,
        Table.of(pieces),
        Table.of(items),
        labels,
        options,
        progress="words" if progress else None,
    )


def _train_sentences(
    treebank: Treebank, scanner: Scanner, seed: int, progress: bool
) -> tuple[Keys, Crf]:
    pieces, items = _join(scanner.examples(treebank.text), sentences.FIELDS, sentences.WORD_FIELDS)
    group, place, gap = (items[sentences.FIELDS.index(f)] for f in ("group", "place", "setting"))
    gaps = np.full(len(treebank.text) + 1, Decision.CONTINUE)
    readings = np.full(len(treebank.text), Decision.KEEP)
    for token in treebank.tokens:
        if token.opens_sentence:
            gaps[token.start] = Decision.BREAK
        if token.contracted:
            readings[token.start] = Decision.EXPAND
        for space in re.finditer(" ", token.form):
            gaps[token.start + space.end()] = Decision.JOIN
    is_gap = group == 0
    labels = np.where(is_gap, gaps[place], readings[place])

    kinds, kind_of, counts = np.unique(gap[is_gap], return_inverse=True, return_counts=True)
    events = np.bincount(kind_of, labels[is_gap] != Decision.CONTINUE)
    quiet = kinds[(counts >= MIN_QUIET_COUNT) & (events < QUIET_SHARE * counts)]
    asked = ~(is_gap & np.isin(gap, quiet))
    keys = quiet.tolist() + [sentences.SPACED_WORDS] * bool((labels == Decision.JOIN).any())

    templates = Templates(SENTENCE_TEMPLATES, ATTRIBUTES, sentences.FIELDS)
    options = _options(SENTENCE_OPTIONS, int(asked.sum()), seed)
    return np.array(keys, np.uint64), train_crf(
        templates,
        sentences.GROUPS,
        Table.of(pieces),
        Table.of(items[:, asked]),
        labels[asked],
        options,
        progress="sentences" if progress else None,
    )


def _join(
    examples: list[tuple[Rows, Rows]], fields: tuple[str, ...], word_fields: tuple[str, ...]
) -> tuple[Rows, Rows]:
    """One table of pieces and one of items, from many pairs of them."""
    empty = np.zeros((len(ATTRIBUTES), 0), np.uint32), np.zeros((len(fields), 0), np.uint32)
    pieces, items = zip(empty, *examples, strict=True)
    widths = np.array([table.shape[1] for table in pieces], np.uint32)
    shifts = np.repeat(widths.cumsum() - widths, [table.shape[1] for table in items])
    joined = np.hstack(items)
    joined[[fields.index(field) for field in word_fields]] += shifts.astype(np.uint32)
    return np.hstack(pieces), joined


def _options(options: CrfOptions, n_items: int, seed: int) -> CrfOptions:
    passes = min(100, max(options.passes, MIN_STEPS // max(1, n_items)))
    return replace(options, passes=passes, seed=seed)
