import pytest

import nlptools
from nlptools.core.document import Document
from nlptools.formats.conllu import read_conllu

GERMAN = """\
# newdoc
# text = Er wohnt im Berliner Haus.
1 Er er PRON PPER Case=Nom|Number=Sing 2 nsubj _ NER=O
2 wohnt wohnen VERB VVFIN _ 0 root _ NER=O
3-4 im _ _ _ _ _ _ _ _
3 in in ADP APPR _ 6 case _ NER=O
4 dem der DET ART _ 6 det _ NER=O
5 Berliner Berliner ADJ ADJA _ 6 amod _ NER=B-LOCderiv
6 Haus Haus NOUN NN _ 2 obl _ NER=O|SpaceAfter=No
7 . . PUNCT $. _ 2 punct _ NER=O

# text = Eva Roth
1 Eva Eva PROPN NE _ 0 root _ NER=B-PER
2 Roth Roth PROPN NE _ 1 flat _ NER=I-PER

"""


@pytest.fixture
def doc(tmp_path):
    lines = [
        line if line.startswith("#") else line.replace(" ", "\t") for line in GERMAN.split("\n")
    ]
    (tmp_path / "de.conllu").write_text("\n".join(lines), "utf-8")
    [document] = read_conllu(tmp_path / "de.conllu")
    return document


def test_spacy_gets_every_column(doc):
    pytest.importorskip("spacy")
    result = doc.to_spacy()
    assert [s.text for s in result.sents] == ["Er wohnt in dem Berliner Haus.", "Eva Roth"]
    assert [(t.text, t.lemma_, t.pos_, t.tag_, t.dep_, t.head.i) for t in result] == [
        (w.text, w.lemma, w.upos, w.xpos, w.deprel, w.head.i) for w in doc
    ]
    assert [t.morph.to_dict() for t in result[:2]] == [{"Case": "Nom", "Number": "Sing"}, {}]
    entities = [(e.text, e.label_, e.id_) for e in result.ents]
    assert entities == [("Berliner", "LOC", "deriv"), ("Eva Roth", "PER", "")]
    assert result[0].ent_iob_ == "O"
    assert [doc.text[a:b] for a, b in result.user_data["offsets"][2:5]] == ["im", "im", "Berliner"]


def test_spacy_gets_bare_words():
    spacy = pytest.importorskip("spacy")
    vocab = spacy.blank("en").vocab
    result = Document.from_words([["a", "\ud800"], ["10 000"]]).to_spacy(vocab)
    assert [s.text for s in result.sents] == ["a \ufffd", "10 000"]
    assert result.vocab is vocab
    assert not any(map(result.has_annotation, ["DEP", "TAG", "LEMMA", "ENT_IOB"]))
    assert len(Document(" \n").to_spacy()) == 0


def test_spacy_gets_no_white_space_tokens():
    pytest.importorskip("spacy")
    result = nlptools.process("\n Hello,\u00a0 big\r\nworld. ", pipeline=["sentencize"]).to_spacy()
    assert (len(result), result.text, result.lang_) == (5, "Hello, big world. ", "en")


def test_pandas(doc):
    pytest.importorskip("pandas")
    table = doc.to_pandas()
    assert list(table["text"]) == doc.column("text")
    assert list(table["head"]) == doc.column("head")
    assert list(table["sentence"]) == [0] * 7 + [1] * 2
    assert list(table.loc[3, ["start", "end", "lemma", "multiword"]]) == [9, 11, "der", "im"]
    bare = Document.from_words([["\ud800"]]).to_pandas()
    assert bare[["head", "upos", "lemma"]].isna().all(axis=None)
    assert list(bare) == list(Document("").to_pandas()) == list(table)


def test_spacy_gets_our_chunks_and_categories(english):
    doc = english("She bought a car in Paris. It broke.")
    doc.cats = {"travel": 0.5}
    theirs = doc.to_spacy()
    assert [chunk.text for chunk in theirs.noun_chunks] == ["She", "a car", "Paris", "It"]
    assert [chunk.text for chunk in list(theirs.sents)[1].noun_chunks] == ["It"]
    assert theirs.cats == doc.cats
