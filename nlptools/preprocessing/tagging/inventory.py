"""Choosing the tagger's labels from its training data."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from nlptools.core.document import Document
from nlptools.preprocessing.tagging.tagger import Analysis

GOLD_WEIGHT = 20  # an analysis seen once in gold data is as credible as this many in silver
RARE = 1 / 25_000  # of all words: silver's impossible combinations fall below this
MAX_PAIRS = 63  # with one more tag for each UPOS, five chunks of scores
MIN_COVERAGE = 0.9


class Inventory:
    """The credible analyses, in groups that are the first pass's tags.

    A tag is one of the most frequent pairs of UPOS and XPOS, or all other pairs of a UPOS. Where
    those pairs cover too few words, as with XPOS that spell out the morphology, a tag is a UPOS.
    `tags` and `labels` give each word's group and analysis, or -1 if that was not kept.
    """

    def __init__(self, docs: Sequence[Document], n_gold: int) -> None:
        numbers: dict[tuple[str | None, ...], int] = {}
        seen = np.fromiter(
            (
                numbers.setdefault(analysis, len(numbers))
                for doc in docs
                for analysis in zip(*map(doc.column, Analysis._fields), strict=True)
            ),
            np.intc,
        )
        weights = np.bincount(seen, np.where(np.arange(len(seen)) < n_gold, GOLD_WEIGHT, 1))
        pair_weights: Counter[tuple[str | None, ...]] = Counter()
        for analysis, number in numbers.items():
            pair_weights[analysis[:2]] += weights[number]
        pairs = dict(pair_weights.most_common(MAX_PAIRS))
        if sum(pairs.values()) < MIN_COVERAGE * weights.sum() and any(upos for upos, _ in pairs):
            pairs = {}

        def tag_of(analysis: tuple[str | None, ...]) -> tuple[str, ...]:
            return tuple(part or "" for part in analysis[: 2 if analysis[:2] in pairs else 1])

        required = 0 if any(upos for upos, _ in pair_weights) else 1  # UPOS, if the data has it
        credible = [a for a in numbers if weights[numbers[a]] >= RARE * len(seen) and a[required]]
        credible.sort(key=lambda analysis: (tag_of(analysis), -weights[numbers[analysis]]))
        sizes = Counter(map(tag_of, credible))
        tag_numbers = {tag: number for number, tag in enumerate(sizes)}
        label_numbers = {analysis: number for number, analysis in enumerate(credible)}

        self.analyses, self.groups = credible, np.cumsum([0, *sizes.values()])
        self.upos_of_tags = [tag[0] for tag in sizes]
        self.tags = np.array([tag_numbers.get(tag_of(a), -1) for a in numbers], np.intc)[seen]
        self.labels = np.array([label_numbers.get(a, -1) for a in numbers], np.intc)[seen]
