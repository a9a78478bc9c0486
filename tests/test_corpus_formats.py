import json
from pathlib import Path

import pytest

from nlptools.core.document import Document
from nlptools.core.errors import DataError
from nlptools.formats import corpus
from nlptools.formats.conllu import read_conllu
from nlptools.parsing.noun_chunks import chunk_ranges

TINY = Path(__file__).parent / "data" / "tiny_en.conllu"


def read(tmp_path, text, input_format):
    (tmp_path / "in").write_bytes(text.encode())
    return list(corpus.read_corpus([tmp_path / "in"], input_format))


def as_json(tmp_path, docs):
    corpus.write_corpus(docs, tmp_path / "out.jsonl", None, chunk_ranges)
    return [json.loads(line) for line in (tmp_path / "out.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize(
    ("unit", "ending"),
    [
        ("A title\r\n\r\nIt rained today.\r\nWe stayed\r\nin. ", "\r\n\r\n"),
        ("A title\r\rIt rained today. We", "\r\r"),
        ("It rained today.\nWe met Dr.\nSmith and\nleft. ", "today.\n"),
        ("It rained today. We met Dr. Smith and ", "today. "),
        ("今天下雨。我们", "。"),
        ("no marks at all ", " "),
        ("x", "x"),
    ],
)
def test_a_long_text_is_cut_at_the_safest_place(tmp_path, unit, ending):
    text = unit * (250_000 // len(unit))
    pieces = read(tmp_path, text, "text")
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= corpus.PIECE_LENGTH
    assert all(piece.endswith(ending) for piece in pieces[:-1])


def test_lines_and_tokens(tmp_path, monkeypatch):
    text = "\ufeffa  b\u2028c\r\n\r\nd"
    assert read(tmp_path, text, "lines") == ["a  b\u2028c", "", "d"]
    docs = read(tmp_path, text, "tokens")
    assert [doc.column("text") for doc in docs] == [["a", "b", "c"], ["d"]]
    monkeypatch.setattr(corpus, "MAX_LINE", 3)
    with pytest.raises(DataError, match="line 2: a line can have at most 3"):
        read(tmp_path, "abc\nabcd\n", "lines")


def test_json_lines_hold_what_the_documents_do(tmp_path):
    docs = list(read_conllu(TINY))
    for doc, record in zip(docs, as_json(tmp_path, docs), strict=True):
        assert record["text"] == doc.text
        sentences = record["sentences"]
        assert [(s["start"], s["end"]) for s in sentences] == [
            (s.start, s.end) for s in doc.sentences
        ]
        for word, found in zip(doc, [w for s in sentences for w in s["words"]], strict=True):
            assert found.pop("head") == word.head.i
            assert found.pop("multiword", None) == word.multiword
            names = "start", "end", "i", "text", "lemma", "upos", "xpos", "feats", "deprel"
            assert found == {name: getattr(word, name) for name in names}
        assert record["ents"] == [
            {"start": e.start, "end": e.end, "text": e.text, "label": e.label} for e in doc.ents
        ]
        assert [c["text"] for c in record["noun_chunks"]] == [c.text for c in doc.noun_chunks]


def test_json_lines_escape_any_text(tmp_path):
    words = ['"', "\\", "a\0\n\x85\u2028b", "\ud800", "é😀,"]
    doc = Document.from_words([words], xpos=words)
    doc.stems = words
    record, empty = as_json(tmp_path, [doc, Document("")])
    assert (record["text"], record["ents"], record["noun_chunks"]) == (doc.text, None, None)
    for word, found in zip(words, record["sentences"][0]["words"], strict=True):
        assert found["text"] == found["xpos"] == found["stem"] == word
        assert found["lemma"] is found["head"] is found["feats"] is None
    assert (empty["text"], empty["sentences"]) == ("", [])
