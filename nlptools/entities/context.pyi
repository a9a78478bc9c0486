from nlptools.engine.batch import Batch
from nlptools.entities.names import NameList
from nlptools.learning.features import Table

ENTITY_FIELDS: tuple[str, ...]

def phrase_key(start: int, word: int) -> int: ...

class Context:
    items: Table
    def __init__(self, name_list: NameList) -> None: ...
    def load(self, batch: Batch) -> Context: ...
