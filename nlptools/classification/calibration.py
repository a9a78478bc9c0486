"""From scores to probabilities that mean what they say (Platt 1999)."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.floating]
Gold = NDArray[np.uint8]  # a row a text, with a 1 in the column of each of its labels


@dataclass(frozen=True)
class Calibration:
    multi_label: bool
    scale: float = 0.5  # training with a margin makes scores about twice too large
    offset: float = 0.0

    def probabilities(self, scores: Scores) -> NDArray[np.float64]:
        return np.exp(self._log_probabilities(scores))

    def loss(self, scores: Scores, gold: Gold) -> float:
        """The cross-entropy of a text's labels, on average."""
        logs = self._log_probabilities(scores)
        if self.multi_label:  # log(1 - p) is log(p) less the log-odds
            return float(-(logs - (1 - gold) * self._log_odds(scores)).sum() / len(gold))
        return float(-(logs * gold).sum() / len(gold))

    def fitted(self, scores: Scores, gold: Gold) -> "Calibration":
        """The best calibration for held-out texts. If they are few it stays near this one."""

        def cost(other: Calibration) -> float:
            distance = np.log(other.scale / self.scale) ** 2 + (other.offset - self.offset) ** 2
            return len(gold) * other.loss(scores, gold) + 2 * distance

        best = self
        for step in np.geomspace(0.5, 0.01, 16).tolist():
            moves = [replace(best, scale=best.scale * (1 + step) ** sign) for sign in (-1, 1)]
            if self.multi_label:
                moves += [replace(best, offset=best.offset + 2 * step * sign) for sign in (-1, 1)]
            best = min([best, *moves], key=cost)
        return best

    def _log_odds(self, scores: Scores) -> NDArray[np.float64]:
        return self.scale * scores.astype(np.float64) + self.offset

    def _log_probabilities(self, scores: Scores) -> NDArray[np.float64]:
        odds = self._log_odds(scores)
        if self.multi_label:
            return -np.logaddexp(0, -odds)
        odds -= odds.max(axis=1, keepdims=True)
        return odds - np.log(np.exp(odds).sum(axis=1, keepdims=True))
