"""What a tagger must do to take the place of `pos` in a pipeline."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from nlptools.core.document import Document
from nlptools.core.span import Sentence


class AbstractTagger(ABC):
    @abstractmethod
    def tag(self, sentence: Sentence) -> Sentence | None:
        """Set `xpos`, `upos` or both on each word of the sentence."""

    def tag_documents(self, docs: Sequence[Document]) -> None:
        """What a pipeline calls. Override it if many sentences at once are faster."""
        for doc in docs:
            for sentence in doc.sentences:
                if not isinstance(self.tag(sentence), Sentence | None):
                    raise TypeError(
                        f"{type(self).__name__}.tag must set xpos or upos on the words, "
                        "not return the tags"
                    )
