"""Accuracy, precision, recall and F1."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any


def measure(gold: Sequence[set[Any]], predicted: Sequence[set[Any]]) -> dict[str, Any]:
    """Compare the label sets of texts. Every score is a share from 0 to 1.

    `precision`, `recall` and `f1` are means over the labels that were expected or predicted.
    """
    expected: Counter[Hashable] = Counter()
    found: Counter[Hashable] = Counter()
    right: Counter[Hashable] = Counter()
    exact = 0
    for truth, guess in zip(gold, predicted, strict=True):
        expected.update(truth)
        found.update(guess)
        right.update(truth & guess)
        exact += truth == guess
    labels = {
        label: _scores(right[label], found[label], expected[label])
        for label in sorted(expected | found, key=str)
    }
    means = {
        name: _share(sum(scores[name] for scores in labels.values()), len(labels))
        for name in ("precision", "recall", "f1")
    }
    micro = _scores(right.total(), found.total(), expected.total())
    return {"accuracy": exact / len(gold), **means, "micro_f1": micro["f1"], "labels": labels}


def report(scores: dict[str, Any]) -> str:
    """The result of `measure` as a table, in percent."""
    totals = ("accuracy", "precision", "recall", "f1", "micro_f1")
    lines = [f"{name:<10}{100 * scores[name]:7.2f}" for name in totals]
    width = max(len(str(label)) for label in ["label", *scores["labels"]])
    lines += ["", f"{'label':<{width}}  precision   recall       f1    texts"]
    for label, row in scores["labels"].items():
        shares = "".join(f"{100 * row[name]:9.2f}" for name in ("precision", "recall", "f1"))
        lines.append(f"{label!s:<{width}}  {shares}{row['texts']:9}")
    return "\n".join(lines)


def _scores(right: int, found: int, expected: int) -> dict[str, float]:
    return {
        "precision": _share(right, found),
        "recall": _share(right, expected),
        "f1": _share(2 * right, found + expected),
        "texts": expected,
    }


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
