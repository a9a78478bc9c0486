from itertools import pairwise, product

import numpy as np
import pytest

from nlptools.learning.crf import FIELDS, Crf
from nlptools.learning.crf_training import CrfOptions, train_crf
from nlptools.learning.decoder import Decoder
from nlptools.learning.features import Extractor, Table
from nlptools.learning.shortcuts import Shortcuts
from nlptools.learning.simd import use_vector_instructions
from nlptools.learning.templates import Templates
from nlptools.learning.weights import HashedWeights, table_size

BITS = 10
TEMPLATES = Templates(
    ["a(w)", "a(w-1) a(w)", "a(w+1) opens a(w) a(w+2)", "bias"], ["a"], [*FIELDS, "w"]
)


@pytest.fixture(params=[True, False], ids=["vector", "portable"])
def instructions(request):
    use_vector_instructions(request.param)
    yield
    use_vector_instructions(True)


def tables(atoms, opens, groups=None):
    words = Table.of([[0, 0, 0, *atoms, 0, 0, 0]])
    return words, Table.of([opens, groups or [0] * len(atoms), range(3, 3 + len(atoms))])


def random_crf(random, groups, margin=np.inf):
    table = random.integers(-127, 128, table_size(BITS, groups[-1])).astype(np.int8)
    weights = HashedWeights(table, BITS, 1 / 64, groups[-1])
    return table, Crf(TEMPLATES, groups, weights, random.normal(size=(groups[-1],) * 2), margin)


def emissions(table, n_labels, words, items):
    starts = Extractor(TEMPLATES).features(words, items) >> (32 - BITS)
    return table[starts[:, :, None] + np.arange(n_labels)].sum(axis=0) / 64


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("margin", [np.inf, 2.0])
def test_viterbi_and_marginals_agree_with_enumeration(seed, margin, instructions):
    random, bounds = np.random.default_rng(seed), [0, 3, 4, 7]
    groups = random.integers(3, size=6).tolist()
    words, items = tables(random.integers(9, size=6), [1, 0, 0, 0, 0, 0], groups)
    table, crf = random_crf(random, bounds, margin)
    scores = emissions(table, 7, words, items)
    allowed = [range(bounds[group], bounds[group + 1]) for group in groups]
    kept = [
        [label for label in labels if row[label] >= row[labels].max() - margin]
        for labels, row in zip(allowed, scores, strict=True)
    ]
    paths = np.array(list(product(*kept)))
    totals = scores[range(6), paths].sum(axis=1)
    totals += [sum(crf.transitions[pair] for pair in pairwise(path)) for path in paths]
    probabilities = np.exp(totals) / np.exp(totals).sum()
    expected = [[probabilities[paths[:, i] == y].sum() for y in range(7)] for i in range(6)]

    assert Decoder(crf).predict(words, items).tolist() == paths[totals.argmax()].tolist()
    assert Decoder(crf).marginals(words, items) == pytest.approx(np.array(expected), abs=1e-5)


@pytest.mark.parametrize("n_labels", [2, 15, 16, 17, 64, 65, 97, 300])
def test_scores_at_any_width(n_labels, instructions):
    random = np.random.default_rng(n_labels)
    words, items = tables(random.integers(99, size=150), [1] * 150)
    table, crf = random_crf(random, [0, n_labels])
    odds = np.exp(emissions(table, n_labels, words, items))
    expected = odds / odds.sum(axis=1, keepdims=True)
    assert Decoder(crf).marginals(words, items) == pytest.approx(expected, abs=1e-5)


def test_a_long_sequence_does_not_overflow():
    random = np.random.default_rng(0)
    words, items = tables(random.integers(9, size=50_000), [1] + [0] * 49_999)
    marginals = Decoder(random_crf(random, [0, 4])[1]).marginals(words, items)
    assert np.abs(marginals.sum(axis=1) - 1).max() < 1e-5


def test_training_learns_what_only_transitions_can_tell(instructions):
    """The label is the parity of the ones so far, in sequences of twelve."""
    atoms = np.random.default_rng(0).integers(2, size=(400, 12))
    words, items = tables(atoms.ravel() + 1, ([1] + [0] * 11) * 400)
    labels = (2 * atoms + atoms.cumsum(axis=1) % 2).ravel()
    templates = Templates(["a(w) opens"], ["a"], [*FIELDS, "w"])
    options = CrfOptions(dropout=0, rate=0.5, margin=30)
    first, second = (train_crf(templates, [0, 4], words, items, labels, options) for _ in "12")
    assert (Decoder(first).predict(words, items) == labels).all()
    assert (first.to_parts()[1]["weights"] == second.to_parts()[1]["weights"]).all()


def test_shortcuts_are_only_for_frequent_keys_with_one_label():
    sure, mixed, rare = 1 << 31, 1 << 30, 1 << 29
    keys = np.array([sure] * 100 + [mixed] * 100 + [rare] * 3, np.uint32)
    labels = np.array([4] * 100 + [1] * 95 + [2] * 5 + [3] * 3, np.intc)
    slots = Shortcuts.learn(keys[None], labels, np.ones(len(keys)), 0.01).array[0]
    assert slots[slots[:, 1] > 0].tolist() == [[sure, 4 + 1]]


@pytest.mark.parametrize("name", ["b(w)", "a(x)", "a(w+4)", "a(w", "a(w) " * 5])
def test_bad_templates_are_refused(name):
    with pytest.raises(ValueError, match="atom"):
        Templates([name], ["a"], ["w"])
