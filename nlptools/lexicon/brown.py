"""Brown clusters (Brown et al. 1992): words in classes, and a binary tree over the classes.

Brown finds the classes by merging too. Exchanging words raises the same likelihood much faster.
"""

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from nlptools.lexicon.corpus import Corpus
from nlptools.lexicon.exchange import Exchange

Counts = NDArray[np.float64]

# Frequent words settle first, since they are the evidence for the others. Each round takes this
# many words for each cluster, and None takes all.
ROUNDS = (4, 4, 4, 16, 16, 16, 64, 64, None, None, None)
SLICE = 1000  # words between two returns to Python, where Ctrl-C is noticed


def brown_clusters(
    corpus: Corpus, n_clusters: int, progress: bool = False
) -> tuple[NDArray[np.uint16], list[str]]:
    """Each word's cluster, and each cluster's path in the tree."""
    n_words = len(corpus.words)
    n_clusters = min(n_clusters, n_words)
    # The most frequent words found a cluster each. The others wait in an extra class, where the
    # rare words stay, and the sentence boundary has a class of its own.
    classes = np.minimum(np.arange(corpus.boundary + 1), n_clusters)
    classes[corpus.boundary] += 1
    exchange = Exchange(*corpus.bigrams, classes, n_clusters)
    for share in tqdm(ROUNDS, "clusters", disable=not progress):
        stop = min(n_words, share * n_clusters) if share else n_words
        for start in range(0, stop, SLICE):
            exchange.improve(start, min(start + SLICE, stop))
    paths = merge_paths(exchange.pairs.astype(np.float64), n_clusters)
    return exchange.classes[:n_words].astype(np.uint16), paths


def merge_paths(pairs: Counts, n_clusters: int) -> list[str]:
    """Merge the two clusters that cost the least likelihood, until one is left.

    `pairs` counts the bigrams of classes. Those after the first `n_clusters` are only context.
    """
    pairs = pairs.copy()
    paths = [""] * n_clusters
    leaves = [[cluster] for cluster in range(n_clusters)]
    gains = np.array([_merge_gains(pairs, a, n_clusters) for a in range(n_clusters)])
    for n in range(n_clusters, 1, -1):
        a, b = sorted(divmod(int(gains.argmax()), n))
        for bit, child in (("0", a), ("1", b)):
            for leaf in leaves[child]:
                paths[leaf] = bit + paths[leaf]
        leaves[a] += leaves.pop(b)

        # For any other two clusters, all that changes is that contexts a and b become one.
        for side in (pairs, pairs.T):
            for context, sign in ((side[a] + side[b], 1), (side[a], -1), (side[b], -1)):
                gains += sign * _pooled(context[:n, None], context[:n])
        pairs[a] += pairs[b]
        pairs[:, a] += pairs[:, b]
        pairs, gains = _without(pairs, b), _without(gains, b)
        gains[a] = gains[:, a] = _merge_gains(pairs, a, n - 1)
    return paths


def _merge_gains(pairs: Counts, a: int, n: int) -> Counts:
    """The change in log likelihood from merging cluster `a` with each of the first `n`."""
    sizes, inner = pairs.sum(axis=1), pairs.diagonal()[:n]
    gains = -2 * _pooled(sizes[a], sizes[:n])
    for side in (pairs, pairs.T):
        by_context = _pooled(side[a], side[:n])
        gains += by_context.sum(axis=1) - by_context[:, a] - by_context.diagonal()
    # The four counts within and between the two clusters become one.
    within, between = (inner[a], inner), (pairs[a, :n], pairs[:n, a])
    gains += _pooled(*within) + _pooled(*between) + _pooled(np.add(*within), np.add(*between))
    gains[a] = -np.inf
    return gains


def _pooled(first: Counts, second: Counts) -> Counts:
    """What the sum of n log n gains when two counts become one."""
    return _n_log_n(first + second) - _n_log_n(first) - _n_log_n(second)


def _n_log_n(counts: Counts) -> Counts:
    return counts * np.log(np.maximum(counts, 1))


def _without(square: Counts, index: int) -> Counts:
    return np.delete(np.delete(square, index, axis=0), index, axis=1)
