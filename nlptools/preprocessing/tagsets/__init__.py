"""From a language's own tags to those of Universal Dependencies, and what labels mean."""

from nlptools.preprocessing.tagsets.glossary import explain
from nlptools.preprocessing.tagsets.mapping import fill_upos
from nlptools.preprocessing.tagsets.penn import penn_to_ud
from nlptools.preprocessing.tagsets.stts import stts_to_ud

__all__ = ["explain", "fill_upos", "penn_to_ud", "stts_to_ud"]
