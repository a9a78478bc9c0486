"""Taggers made of fitted models."""

from collections.abc import Sequence
from typing import Any

from nlptools.core.document import Document
from nlptools.core.labels import UD_TAGS
from nlptools.core.span import Sentence
from nlptools.engine.batch import Batch
from nlptools.engine.kernel import run_kernels
from nlptools.formats.model_files import ModelFolder, find_model
from nlptools.learning.decoder import Decoder
from nlptools.lexicon.lexicon import Lexicon
from nlptools.preprocessing.tagging.feature_dicts import (
    FeatureDict,
    compile_crfsuite,
    sentence_features,
)
from nlptools.preprocessing.tagging.interface import AbstractTagger
from nlptools.preprocessing.tagging.tagger import Analysis, Tagger


class TaggerWrapper(AbstractTagger):
    """A `sklearn_crfsuite.CRF`, or a scikit-learn pipeline that starts with a `DictVectorizer`,
    fitted on `sentence_features`. For any other model, override `predict`.

    Its labels fill `upos` if they are all UD tags and `xpos` otherwise, unless `column` says.
    """

    features = staticmethod(sentence_features)
    model: Any = None
    column = "xpos"

    def __init__(self, model: Any = None, column: str | None = None) -> None:
        if column not in (None, "upos", "xpos"):
            raise ValueError(f"column must be 'upos' or 'xpos', not {column!r}")
        labels = getattr(model, "classes_", None)
        if model is not None and labels is None and hasattr(model, "fit"):
            raise ValueError(f"the {type(model).__name__} has not been fitted")
        is_ud = labels is not None and set(labels) <= UD_TAGS
        self.model, self.column = model, column or ("upos" if is_ud else "xpos")

    def predict(self, features: Sequence[FeatureDict]) -> list[str]:
        """The tags of one sentence's words."""
        predict = getattr(self.model, "predict_single", None) or self.model.predict
        return [str(tag) for tag in predict(features)]

    def tag(self, sentence: Sentence) -> Sentence:
        for word, tag in zip(sentence, self.predict(self.features(sentence)), strict=True):
            setattr(word, self.column, tag)
        return sentence

    def compile(self) -> "MLTagger":
        """A fitted `sklearn_crfsuite.CRF` in our decoder: the same results, much faster."""
        if not hasattr(self.model, "state_features_"):
            raise TypeError("only a fitted sklearn_crfsuite.CRF can be compiled")
        labels, crf = compile_crfsuite(self.model)
        blank = Analysis(None, None, None)
        return MLTagger(Tagger([blank._replace(**{self.column: tag}) for tag in labels], crf))


class MLTagger(AbstractTagger):
    """Our CRF tagger as an object: that of a shipped language or a model folder, or a `Tagger`.

    Given a `TaggerWrapper` or a fitted model, it tags with that.
    """

    def __init__(self, model: Any = "en", force_ud: bool = False) -> None:
        self.force_ud, self.lexicon = force_ud, None
        if isinstance(model, str) or hasattr(model, "__fspath__"):
            folder = ModelFolder(find_model(model))
            model = folder.load("tagger", Tagger.from_parts)
            if "lexicon" in folder.components:
                self.lexicon = folder.load("lexicon", Lexicon.from_parts)
        self.model = model if isinstance(model, Tagger | AbstractTagger) else TaggerWrapper(model)
        self._idle: list[tuple[Any, Batch]] = []

    def __reduce__(self) -> tuple[Any, ...]:
        if not isinstance(self.model, Tagger):
            return MLTagger, (self.model, self.force_ud)
        lexicon = None if self.lexicon is None else self.lexicon.to_parts()
        return _unpickle, (self.model.to_parts(), lexicon, self.force_ud)

    def tag(self, sentence: Sentence) -> Sentence:
        alone = Document.from_words([map(str, sentence)])
        self.tag_documents([alone])
        for word, tagged in zip(sentence, alone, strict=True):
            word.upos, word.xpos, word.feats = tagged.upos, tagged.xpos, tagged.feats
            word.tag_probability = tagged.tag_probability
        sentence.doc.force_ud |= self.force_ud
        return sentence

    def tag_documents(self, docs: Sequence[Document]) -> None:
        for doc in docs:
            doc.force_ud |= self.force_ud
        if not isinstance(self.model, Tagger):
            return self.model.tag_documents(docs)
        try:
            kernel, batch = self._idle.pop()
        except IndexError:
            kernel, batch = self.model.kernel(), Batch(self.lexicon)
        run_kernels([kernel], list(docs), batch)
        self._idle.append((kernel, batch))

    def marginals(self, words: Sequence[str] | Sentence) -> list[dict[str, float]]:
        """For each word, the probability of each tag that was not pruned, named as `PoS` would."""
        if not isinstance(self.model, Tagger):
            raise TypeError("marginals need our own decoder: compile the wrapper first")
        batch = Batch(self.lexicon).load([Document.from_words([map(str, words)])])
        tags = [(self.force_ud and upos) or xpos or upos or "" for upos, xpos, _ in self.model.tags]
        marginals = []
        for row in Decoder(self.model.tag_crf).marginals(batch.words, batch.items):
            marginals.append(dict.fromkeys((tags[label] for label in row.nonzero()[0]), 0.0))
            for label in row.nonzero()[0]:
                marginals[-1][tags[label]] += float(row[label])
        return marginals


def _unpickle(tagger: Any, lexicon: Any, force_ud: bool) -> MLTagger:
    restored = MLTagger(Tagger.from_parts(*tagger), force_ud)
    restored.lexicon = lexicon and Lexicon.from_parts(*lexicon)
    return restored
