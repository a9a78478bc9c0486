"""Training the tagger."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from tqdm import trange

from nlptools.core.document import Document
from nlptools.engine.attributes import ATTRIBUTES, usable
from nlptools.engine.batch import WORD_FIELDS, Batch
from nlptools.engine.kernel import run_kernels
from nlptools.learning.crf import Crf
from nlptools.learning.crf_training import CrfOptions, train_crf
from nlptools.learning.decoder import Decoder
from nlptools.learning.features import Table
from nlptools.learning.templates import Templates
from nlptools.lexicon.lexicon import Lexicon
from nlptools.preprocessing.tagging.context import CONTEXT_FIELDS, DOUBT_FIELDS, Context
from nlptools.preprocessing.tagging.inventory import Inventory
from nlptools.preprocessing.tagging.tagger import Tagger
from nlptools.preprocessing.tagging.templates import (
    FEATURE_TEMPLATES,
    REVISION_TEMPLATES,
    TAG_TEMPLATES,
)

PASSES = {
    "tags": (
        TAG_TEMPLATES,
        WORD_FIELDS,
        CrfOptions(passes=16, bits=22, cost=1.0, margin=5.5, tolerance=0.003, shortcut_templates=2),
    ),
    "revisions": (
        REVISION_TEMPLATES,
        DOUBT_FIELDS,
        CrfOptions(passes=4, bits=20, rate=0.035, dropout=0.1, margin=4.0),
    ),
    "features": (
        FEATURE_TEMPLATES,
        CONTEXT_FIELDS,
        CrfOptions(passes=10, bits=20, margin=4.5, tolerance=0.004, shortcut_templates=2),
    ),
}
ENOUGH_TO_REVISE = 1_000_000  # words; fewer have too few doubts to learn from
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
    inventory, batch = Inventory(docs, n_gold), Batch(lexicon).load(docs)
    context, tags = Context(inventory.upos_of_tags), inventory.tags
    n_tags, every_word = len(inventory.upos_of_tags), np.arange(len(tags))

    def fit(name: str, items: Table, words: NDArray[np.integer], effort: float = effort) -> Crf:
        """Train one of the PASSES on items that stand for the words with these numbers."""
        names, fields, options = PASSES[name]
        for_features = name == "features"
        return train_crf(
            Templates(usable(names, lexicon), ATTRIBUTES, fields),
            inventory.groups if for_features else [0, n_tags],
            batch.words,
            items,
            (inventory.labels if for_features else tags)[words],
            replace(options, seed=seed, passes=max(1, round(options.passes * effort))),
            int((words < n_gold).sum()),
            name if progress else None,
        )

    tag_crf, revision_crf, feature_crf = fit("tags", batch.items, every_word), None, None
    if effort == 1 and len(tags) >= ENOUGH_TO_REVISE:
        # The doubts have to be those of a model that has not seen the words: half of the
        # sentences, in runs of 16, are tagged by a model of the other half.
        half = np.cumsum(batch.items.rows[0]) // 16 % 2 == 0
        guessing = fit("tags", Table.of(batch.items.rows[:, half]), every_word[half], 0.2)
        doubts = context.load_doubts(batch, Decoder(guessing)).doubts.rows
        doubts = doubts[:, ~half[doubts[-1]]]
        revision_crf = fit("revisions", Table.of(doubts), doubts[-1])
    if len(inventory.analyses) > n_tags:
        feature_crf = fit("features", context.load(batch, tags.clip(0)).items, every_word)
    return Tagger(inventory.analyses, tag_crf, revision_crf, feature_crf)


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
