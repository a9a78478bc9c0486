"""Part-of-speech tagging: our CRF tagger, and the interface for other taggers."""

from nlptools.preprocessing.tagging.feature_dicts import sentence_features
from nlptools.preprocessing.tagging.interface import AbstractTagger
from nlptools.preprocessing.tagging.wrappers import MLTagger, TaggerWrapper

__all__ = ["AbstractTagger", "MLTagger", "TaggerWrapper", "sentence_features"]
