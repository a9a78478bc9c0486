from nlptools.core.document import Document

class ConlluWriter:
    def encode(self, doc: Document) -> bytes: ...
