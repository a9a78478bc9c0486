"""Training a CRF."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nlptools.learning.crf import MAX_TRANSITION, Crf
from nlptools.learning.features import Extractor, Table
from nlptools.learning.gradient import GradientDescent
from nlptools.learning.pages import zeros_in_huge_pages
from nlptools.learning.schedule import schedule, table_bits
from nlptools.learning.shortcuts import Shortcuts
from nlptools.learning.templates import Templates
from nlptools.learning.weights import HashedWeights, table_size

MAX_STATES = 1024  # rows of the transitions
STEP = 48  # items in a gradient step, about
GOLD_WEIGHT = 3  # of a gold item against a silver one, as evidence for a shortcut
SNAPSHOTS = 20  # the result is the mean of these, taken over the second half of training


@dataclass(frozen=True)
class CrfOptions:
    passes: int = 12
    bits: int = 22  # the table holds at most 2**bits weights, a byte each
    rate: float = 0.1
    damping: float = 0.1  # AdaGrad's first sum of squares
    dropout: float = 0.2
    cost: float = 0.0  # the gold label must win by this much (Gimpel and Smith 2010)
    margin: float = 7.0  # for pruning
    tolerance: float = 0.0  # the share of mistakes that a shortcut may make; 0 for no shortcuts
    shortcut_templates: int = 1  # the first so many may give shortcuts
    seed: int = 0


def train_crf(
    templates: Templates,
    groups: ArrayLike,
    words: Table,
    items: Table,
    labels: ArrayLike,
    options: CrfOptions,
    n_gold: int | None = None,
    progress: str | None = None,
) -> Crf:
    """Fit a CRF to the items' labels, where -1 is unknown. Items from `n_gold` on are silver.

    `groups` is as `Crf` takes it: [0, n] lets every item take any of n labels.
    """
    groups, labels = np.array(groups, np.intc), np.array(labels, np.intc)
    opens, item_groups = items.rows[:2]
    allowed = (groups[item_groups] <= labels) & (labels < groups[item_groups + 1])
    if not (allowed | (labels == -1)).all():
        raise ValueError("an item's label is not in its group")

    n_labels = int(groups[-1])
    bits = table_bits(items.size * len(templates) // 2, options.bits)
    weights = zeros_in_huge_pages((table_size(bits, n_labels),), np.float32)
    transitions = np.zeros((min(n_labels, MAX_STATES),) * 2, np.float32)
    steps = _steps(opens)
    longest = np.diff(steps).max(initial=1)
    n_gold = items.size if n_gold is None else n_gold
    shortcuts = _shortcuts(templates, words, items, labels, n_gold, options)
    descent = GradientDescent(
        templates,
        groups,
        words,
        items,
        labels,
        weights,
        transitions,
        shortcuts,
        bits,
        longest,
        options,
    )

    gold_steps = int((steps[:, 0] < n_gold).sum())
    weight_sum, transition_sum, taken = np.zeros_like(weights), np.zeros_like(transitions), 0
    for done, chosen in schedule(gold_steps, len(steps), options.passes, options.seed, progress):
        descent.learn(steps[chosen])
        if done >= 0.5 + 0.5 * (taken + 1) / SNAPSHOTS:
            weight_sum += weights
            transition_sum += transitions
            taken += 1
    weights[:], transitions[:] = weight_sum / max(1, taken), transition_sum / max(1, taken)

    scale = float(max(np.abs(weights).max(), 1) / 127)
    hashed = HashedWeights(np.rint(weights / scale).astype(np.int8), bits, scale, n_labels)
    halves = transitions.clip(-MAX_TRANSITION, MAX_TRANSITION).astype(np.float16)
    return Crf(templates, groups, hashed, halves, options.margin, shortcuts)


def _shortcuts(
    templates: Templates,
    words: Table,
    items: Table,
    labels: NDArray[np.intc],
    n_gold: int,
    options: CrfOptions,
) -> Shortcuts:
    if not options.tolerance:
        return Shortcuts()
    keys = Extractor(templates.first(options.shortcut_templates)).features(words, items)
    weights = np.where(np.arange(items.size) < n_gold, GOLD_WEIGHT, 1)
    return Shortcuts.learn(keys, labels, weights, options.tolerance)


def _steps(opens: NDArray[np.uint32]) -> NDArray[np.intc]:
    """Cut the items into runs of whole sequences: a row with the first and the stop of each."""
    starts = np.flatnonzero(opens)
    _, first_of_step = np.unique(starts // STEP, return_index=True)
    bounds = np.append(starts[first_of_step], len(opens))
    return np.column_stack([bounds[:-1], bounds[1:]]).astype(np.intc)
