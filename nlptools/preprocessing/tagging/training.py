"""Training the tagger."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike
from tqdm import trange

from nlptools.core.document import Document
from nlptools.engine.attributes import ATTRIBUTES, usable
from nlptools.engine.batch import WORD_FIELDS, Batch
from nlptools.engine.kernel import run_kernels
from nlptools.learning.crf_training import CrfOptions, train_crf
from nlptools.learning.crf import Crf
from nlptools.learning.decoder import Decoder
from nlptools.learning.features import Table
from nlptools.learning.templates import Templates
from nlptools.lexicon.lexicon import Lexicon
from nlptools.preprocessing.tagging.context import CONTEXT_FIELDS, DOUBT_FIELDS, Context
from nlptools.preprocessing.tagging.tagger import Analysis, Tagger
from nlptools.preprocessing.tagging.templates import FEATURE_TEMPLATES, REVISION_TEMPLATES, TAG_TEMPLATES

PASSES = {
    "tags": (TAG_TEMPLATES, WORD_FIELDS, CrfOptions(passes=16, bits=22, cost=1.0, margin=5.5, tolerance=0.002)),
    "revisions": (REVISION_TEMPLATES, DOUBT_FIELDS, CrfOptions(passes=4, bits=20, rate=0.035, dropout=0.1, margin=4.0)),
    "features": (FEATURE_TEMPLATES, CONTEXT_FIELDS, CrfOptions(passes=10, bits=20, margin=4.5, tolerance=0.004)),
}
ENOUGH_TO_REVISE = 1_000_000  # words; fewer have too few doubts to learn from
MAX_TAGS = 160  # with more UPOS-XPOS pairs than this, XPOS is predicted with the features
GOLD_WEIGHT = 20  # an analysis seen once in gold data is as credible as this many in silver
RARE = 1 / 60_000  # of all words: silver's impossible combinations fall below this
FOLDS = 5


def train_tagger(
    gold: Sequence[Document],
    silver: Sequence[Document] = (),
    lexicon: Lexicon | None = None,
    seed: int = 0,
    progress: bool = False,
    effort: float = 1.0,
) -> Tagger:
    """Learn UPOS, XPOS and features. An `effort` below 1 makes a quicker, rougher tagger."""
    docs, n_gold = [*gold, *silver], sum(map(len, gold))
    numbers: dict[tuple[str | None, ...], int] = {}
    seen = np.fromiter(
        (numbers.setdefault(analysis, len(numbers)) for doc in docs for analysis in _analyses(doc)),
        np.intc,
    )
    weights = np.bincount(seen, np.where(np.arange(len(seen)) < n_gold, GOLD_WEIGHT, 1))
    credible = [
        Analysis(*analysis)
        for analysis, number in numbers.items()
        if weights[number] >= RARE * len(seen) and any(analysis[:2])
    ]
    depth = 2 if len({analysis[:2] for analysis in credible}) <= MAX_TAGS else 1
    analyses = sorted(credible, key=lambda analysis: [part or "" for part in analysis])
    group_sizes = Counter(analysis[:depth] for analysis in analyses)
    tag_of = {tag: number for number, tag in enumerate(group_sizes)}
    label_of = {tuple(analysis): number for number, analysis in enumerate(analyses)}
    tags = np.array([tag_of.get(analysis[:depth], -1) for analysis in numbers], np.intc)[seen]
    labels = np.array([label_of.get(analysis, -1) for analysis in numbers], np.intc)[seen]

    def fit(name: str, groups: ArrayLike, words: Table, items: Table, labels: ArrayLike, n_gold: int, effort: float = effort) -> Crf:
        names, fields, options = PASSES[name]
        options = replace(options, seed=seed, passes=max(1, round(options.passes * effort)))
        templates = Templates(usable(names, lexicon), ATTRIBUTES, fields)
        return train_crf(templates, groups, words, items, labels, options, n_gold, name if progress else None)

    batch, context = Batch(lexicon).load(docs), Context(tag[0] for tag in tag_of)
    all_tags = [0, len(tag_of)]
    tag_crf = fit("tags", all_tags, batch.words, batch.items, tags, n_gold)
    revision_crf = feature_crf = None

    if effort == 1 and len(seen) >= ENOUGH_TO_REVISE:
        # The doubts have to be those of a model that has not seen the words: one half's
        # sentences are tagged by a model of the other's.
        rows = batch.items.rows
        half = np.cumsum(rows[0]) // 16 % 2 == 0
        guessing = fit("tags", all_tags, batch.words, Table.of(rows[:, half]), tags[half], int(half[:n_gold].sum()), 0.2)
        doubts = context.load_doubts(batch, Decoder(guessing)).doubts.rows
        doubts = doubts[:, ~half[doubts[-1]]]
        revision_crf = fit("revisions", all_tags, batch.words, Table.of(doubts), tags[doubts[-1]], int((doubts[-1] < n_gold).sum()))

    if len(analyses) > len(tag_of):
        groups = np.cumsum([0, *group_sizes.values()])
        feature_crf = fit("features", groups, batch.words, context.load(batch, tags.clip(0)).items, labels, n_gold)
    return Tagger(analyses, tag_crf, revision_crf, feature_crf)


def _analyses(doc: Document) -> "zip[tuple[str | None, ...]]":
    return zip(doc.column("upos"), doc.column("xpos"), doc.column("feats"), strict=True)


def jackknife(
    gold: Sequence[Document],
    silver: Sequence[Document] = (),
    lexicon: Lexicon | None = None,
    seed: int = 0,
    progress: bool = False,
) -> None:
    """Retag each document with a tagger that has not seen it.

    Later steps then learn from tags with the mistakes that they will meet in use.
    """
    # With silver data, half of it makes nearly as good a tagger as four fifths.
    folds, effort = (2, 0.15) if silver else (min(FOLDS, len(gold)), 0.4)
    if len(gold) < 2:
        return

    def rest(docs: Sequence[Document], fold: int) -> list[Document]:
        return [doc for i, doc in enumerate(docs) if i % folds != fold]

    taggers = [
        train_tagger(rest(gold, fold), rest(silver, fold), lexicon, seed, effort=effort)
        for fold in trange(folds, desc="jackknife", disable=not progress)
    ]
    for fold, tagger in enumerate(taggers):
        held_out = list(chain(gold[fold::folds], silver[fold::folds]))
        run_kernels([tagger.kernel()], held_out, Batch(lexicon))
