"""Training the entity recognizer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from nlptools.core.document import Document
from nlptools.core.entities import bio_ranges
from nlptools.core.errors import DataError
from nlptools.engine.attributes import ATTRIBUTES, usable
from nlptools.engine.batch import Batch
from nlptools.entities.context import ENTITY_FIELDS, Context
from nlptools.entities.kernel import Position
from nlptools.entities.name_counts import Mention, NameCounts
from nlptools.entities.names import NameList
from nlptools.entities.recognizer import Recognizer
from nlptools.entities.templates import ENTITY_TEMPLATES
from nlptools.learning.crf import Crf
from nlptools.learning.crf_training import CrfOptions, train_crf
from nlptools.learning.features import Table
from nlptools.learning.templates import Templates
from nlptools.lexicon.lexicon import Lexicon

OPTIONS = CrfOptions(passes=12, bits=21, rate=0.07, cost=3.0, margin=5.0, tolerance=0.005)
MAX_TYPES = 255
FOLDS = 8
FOLD_RUN = 20_000  # words: the mentions in one article should fall in one fold
OUTSIDE_PENALTY = 1.3  # the most likely labels miss more entities than is best for F1
FORBIDDEN = -20  # the weight of a transition such as O to I-PER


def train_recognizer(
    gold: Sequence[Document],
    silver: Sequence[Document] = (),
    lexicon: Lexicon | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Recognizer:
    """Learn from the documents' entity columns. An empty column means no entity."""
    docs = [*gold, *silver]
    types, mentions = _mentions(docs)
    batch = Batch(lexicon).load(docs)
    items, names = _held_out_items(batch, mentions)
    # Every other sentence is learnt word by word. A word's own scores then rule out most labels,
    # where transitions would otherwise have to, and the lattice stays narrow.
    opens = items.rows[ENTITY_FIELDS.index("opens")]
    opens[np.cumsum(opens) % 2 == 0] = 1
    crf = train_crf(
        Templates(usable(ENTITY_TEMPLATES, lexicon), ATTRIBUTES, ENTITY_FIELDS),
        [0, 1 + Position.N_POSITIONS * len(types)],
        batch.words,
        items,
        _labels(mentions, items.size),
        replace(OPTIONS, seed=seed),
        sum(map(len, gold)),
        "entities" if progress else None,
    )
    return Recognizer(types, _for_decoding(crf), names)


def _mentions(docs: Sequence[Document]) -> tuple[list[str], list[Mention]]:
    """The types, and the entities among all words. One that crosses sentences counts in each."""
    found, offset = [], 0
    for doc in docs:
        tags = doc.column("entity")
        for start, end in map(doc.sentence_range, range(doc.n_sentences)) if any(tags) else ():
            at = offset + start
            found += [(at + i, at + j, name) for i, j, name in bio_ranges(tags[start:end])]
        offset += len(doc)
    numbers = {name: number for number, name in enumerate(sorted({name for *_, name in found}))}
    if not 0 < len(numbers) <= MAX_TYPES:
        raise DataError(f"training needs 1 to {MAX_TYPES} entity types, not {len(numbers):,}")
    return list(numbers), [(first, stop, numbers[name]) for first, stop, name in found]


def _labels(mentions: Sequence[Mention], n_words: int) -> NDArray[np.intc]:
    labels = np.zeros(n_words, np.intc)
    for first, stop, kind in mentions:
        base = 1 + Position.N_POSITIONS * kind
        labels[first:stop] = base + Position.INSIDE
        labels[first] = base + Position.BEGIN
        labels[stop - 1] = base + (Position.LAST if stop - first > 1 else Position.UNIT)
    return labels


def _held_out_items(batch: Batch, mentions: Sequence[Mention]) -> tuple[Table, NameList]:
    """Describe each word by a name list that was made without it, and give the complete list.

    Otherwise every name in training would be on the list, and the CRF would trust nothing else.
    """
    items = Context(NameList()).load(batch).items
    places = np.arange(items.size)
    sentence_starts = np.maximum.accumulate(places * items.rows[ENTITY_FIELDS.index("opens")])
    folds = sentence_starts // min(FOLD_RUN, 1 + items.size // FOLDS) % FOLDS
    counts = NameCounts(items.rows[ENTITY_FIELDS.index("key")], mentions, folds)
    for fold in range(FOLDS):
        described = Context(counts.name_list(without_fold=fold)).load(batch).items
        np.copyto(items.rows, described.rows, where=folds == fold)
    return items, counts.name_list()


def _for_decoding(crf: Crf) -> Crf:
    """Forbid the transitions that BILOU has no meaning for, and lean towards entities."""
    types, positions = np.divmod(np.arange(crf.n_labels) - 1, Position.N_POSITIONS)
    is_open = (types >= 0) & np.isin(positions, (Position.BEGIN, Position.INSIDE))
    continues = (types >= 0) & np.isin(positions, (Position.INSIDE, Position.LAST))
    allowed = np.where(is_open[:, None], continues & (types[:, None] == types), ~continues)
    transitions = np.where(allowed, crf.transitions, FORBIDDEN)
    transitions[0, :] -= OUTSIDE_PENALTY / 2
    transitions[:, 0] -= OUTSIDE_PENALTY / 2
    return Crf(crf.templates, crf.groups, crf.weights, transitions, crf.margin, crf.shortcuts)
