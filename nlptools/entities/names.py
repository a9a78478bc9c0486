"""The name list: how often, and as what, words and phrases were names in the training data."""

import numpy as np
from numpy.typing import ArrayLike

from nlptools.core.parts import Arrays, Config, Parts
from nlptools.core.strings import KeyMap

LONGEST_PHRASE = 8  # words
MOSTLY_NAME = 1 << 15  # a bit of an entry


class NameList:
    """A map from the 32-bit key of a word or a phrase to its entry, which features see as an atom.

    An entry of 0 marks the start of a longer phrase.
    """

    def __init__(self, keys: ArrayLike = (), entries: ArrayLike = ()) -> None:
        self.keys, self.entries = np.array(keys, np.uint32), np.array(entries, np.uint16)
        if self.keys.ndim != 1 or self.keys.shape != self.entries.shape:
            raise ValueError("the name list needs one entry for each key")
        self.index = KeyMap()
        for key, entry in zip(self.keys.tolist(), self.entries.tolist(), strict=True):
            self.index.put(key, entry)

    def to_parts(self) -> Parts:
        return {}, {"keys": self.keys, "entries": self.entries}

    @classmethod
    def from_parts(cls, config: Config, arrays: Arrays) -> "NameList":
        return cls(arrays["keys"], arrays["entries"])
