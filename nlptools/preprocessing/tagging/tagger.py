"""The CRF tagger: first each word's tag, then its morphological features given the tags."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nlptools.core.labels import Labels
from nlptools.core.parts import Arrays, Config, Parts, join_parts, member_parts
from nlptools.engine.attributes import ATTRIBUTES
from nlptools.engine.batch import WORD_FIELDS
from nlptools.learning.crf import Crf
from nlptools.preprocessing.tagging.kernel import CONTEXT_FIELDS, TaggerKernel


class Analysis(NamedTuple):
    """All that the tagger says of a word. It is one label, so its parts always agree."""

    upos: str | None
    xpos: str | None
    feats: str | None


class Tagger:
    """`tag_crf` picks a group of `analyses`, and `feature_crf` one analysis of that group.

    Without a `feature_crf`, each group is one analysis.
    """

    def __init__(
        self, analyses: Iterable[Sequence[str | None]], tag_crf: Crf, feature_crf: Crf | None = None
    ) -> None:
        self.analyses = [Analysis(*analysis) for analysis in analyses]
        self.tag_crf, self.feature_crf = tag_crf, feature_crf
        self.groups = feature_crf.groups if feature_crf else range(tag_crf.n_labels + 1)
        if (len(self.groups) - 1, self.groups[-1]) != (tag_crf.n_labels, len(self.analyses)):
            raise ValueError("the tagger's labels do not fit its weights")
        columns = list(zip(*self.analyses, strict=True))
        self.tables = [Labels(column) for column in columns]
        self.label_ids = [
            [table.add(name) for name in column]
            for table, column in zip(self.tables, columns, strict=True)
        ]

    def kernel(self) -> TaggerKernel:
        return TaggerKernel(self)

    def to_parts(self) -> Parts:
        crfs = {"tags": self.tag_crf, "features": self.feature_crf}
        members = {name: crf.to_parts() for name, crf in crfs.items() if crf}
        return join_parts({"analyses": self.analyses}, **members)

    @classmethod
    def from_parts(cls, config: Config, arrays: Arrays) -> "Tagger":
        crfs = [
            Crf.from_parts(*member_parts(name, config, arrays), ATTRIBUTES, fields)
            for name, fields in [("tags", WORD_FIELDS), ("features", CONTEXT_FIELDS)]
            if name in config or name == "tags"
        ]
        return cls(config["analyses"], *crfs)
