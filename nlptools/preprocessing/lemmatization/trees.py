"""Learning which edits go with which affixes: a tree for each tag, a letter deeper at each node."""

from collections import Counter, defaultdict
from math import log

import numpy as np

from nlptools.core.parts import Arrays
from nlptools.preprocessing.lemmatization.spelling import extended

Example = tuple[str, int]  # a word's letters in the order they are read, and its edit's number
Shares = dict[int, float]

MAX_DEPTH = 12
MAX_CHOICES = 12
LEAST_SHARE = 0.002
SMOOTHING = 3.0  # a node trusts its parent as much as this many words
LEAST_GAIN = 2.0  # in log-likelihood, for a node to be worth storing


class AffixTreeBuilder:
    """Grows the trees that guesser.AffixTrees reads."""

    def __init__(self) -> None:
        self.nodes: dict[int, int] = {}
        self.choices: list[tuple[int, int]] = []
        self.runs: dict[tuple[tuple[int, int], ...], int] = {}

    def add_tree(self, tag_key: int, examples: list[Example]) -> None:
        if examples:
            self._grow(tag_key, examples, 0, {})

    def arrays(self, side: str) -> Arrays:
        return {
            f"{side}_keys": np.array(list(self.nodes), np.uint64),
            f"{side}_nodes": np.array(list(self.nodes.values()), np.intc),
            f"{side}_choices": np.array(self.choices, np.uint16).reshape(-1, 2),
        }

    def _grow(self, key: int, examples: list[Example], depth: int, parent: Shares) -> bool:
        """Store a node if it, or one below it, knows better than its parent."""
        counts = Counter([edit for _, edit in examples])
        total = len(examples) + SMOOTHING * bool(parent)
        shares = {edit: SMOOTHING * share / total for edit, share in parent.items()}
        gain = 0.0
        for edit, count in counts.items():
            shares[edit] = shares.get(edit, 0) + count / total
            gain += count * log(shares[edit] / parent.get(edit, LEAST_SHARE))
        needed = depth == 0 or gain >= LEAST_GAIN
        shares = _likeliest(shares) if needed else parent
        if len(counts) > 1 and depth < MAX_DEPTH:
            branches = defaultdict(list)
            for example in examples:
                branches[example[0][depth : depth + 1]].append(example)
            for letter, branch in branches.items():
                if letter:
                    needed |= self._grow(extended(key, letter), branch, depth + 1, shares)
        if needed:
            self.nodes[key] = self._run(shares)
        return needed

    def _run(self, shares: Shares) -> int:
        """The row where these choices start. Rounding to powers of √2 lets nodes share rows."""
        run = tuple(
            (edit, int(65_535 * 2 ** (round(2 * log(share, 2)) / 2)))
            for edit, share in shares.items()
        )
        if run not in self.runs:
            self.runs[run] = len(self.choices)
            self.choices += [*run, (0, 0)]
        return self.runs[run]


def _likeliest(shares: Shares) -> Shares:
    ranked = sorted(shares, key=shares.__getitem__, reverse=True)[:MAX_CHOICES]
    return {edit: shares[edit] for edit in ranked if shares[edit] >= LEAST_SHARE}
