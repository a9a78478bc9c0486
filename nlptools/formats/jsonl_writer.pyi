from nlptools.core.document import Document

class JsonLinesWriter:
    def encode(self, doc: Document) -> bytes: ...
