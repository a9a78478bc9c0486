"""Training the tagger."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from tqdm import trange

from nlptools.core.document import Document
from nlptools.engine.attributes import ATTRIBUTES, usable
from nlptools.engine.batch import WORD_FIELDS, Batch
from nlptools.engine.kernel import run_kernels
from nlptools.learning.crf_training import CrfOptions, train_crf
from nlptools.learning.templates import Templates
from nlptools.lexicon.lexicon import Lexicon
from nlptools.preprocessing.tagging.kernel import CONTEXT_FIELDS, Context
from nlptools.preprocessing.tagging.tagger import Analysis, Tagger
from nlptools.preprocessing.tagging.templates import FEATURE_TEMPLATES, TAG_TEMPLATES

TAG_OPTIONS = CrfOptions(passes=16, bits=22, cost=1.0)
FEATURE_OPTIONS = CrfOptions(passes=10, bits=20, margin=6.0)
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
    """Learn UPOS, XPOS and features. `effort` scales the number of passes."""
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

    def options(defaults: CrfOptions) -> CrfOptions:
        return replace(defaults, seed=seed, passes=max(1, round(defaults.passes * effort)))

    batch = Batch(lexicon).load(docs)
    tag_crf = train_crf(
        Templates(usable(TAG_TEMPLATES, lexicon), ATTRIBUTES, WORD_FIELDS),
        [0, len(tag_of)],
        batch.words,
        batch.items,
        tags,
        options(TAG_OPTIONS),
        n_gold,
        "tags" if progress else None,
    )
    if len(analyses) == len(tag_of):
        return Tagger(analyses, tag_crf)
    feature_crf = train_crf(
        Templates(usable(FEATURE_TEMPLATES, lexicon), ATTRIBUTES, CONTEXT_FIELDS),
        np.cumsum([0, *group_sizes.values()]),
        batch.words,
        Context(tag[0] for tag in tag_of).load(batch, tags.clip(0)).items,
        labels,
        options(FEATURE_OPTIONS),
        n_gold,
        "features" if progress else None,
    )
    return Tagger(analyses, tag_crf, feature_crf)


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
