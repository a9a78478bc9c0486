import pytest

import nlptools
from nlptools.formats.model_files import SHIPPED, shipped_languages


@pytest.mark.parametrize("lang", shipped_languages())
def test_a_model_is_small_and_has_its_card(lang):
    assert sum(path.stat().st_size for path in (SHIPPED / lang).iterdir()) <= 30_000_000
    assert "model-labelled" in (SHIPPED / lang / "README.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("lang", "text", "word", "upos"),
    [
        ("en", "Our cellar keeps its warmth.", "Our", "PRON"),
        ("en", "Our cellar keeps its warmth.", "its", "PRON"),
        ("en", "Want tickets for the show.", "Want", "VERB"),
        ("de", "wir brauchen einen größeren tisch.", "tisch", "NOUN"),
        ("de", "Kalte Getränke stehen im Keller.", "Kalte", "ADJ"),
    ],
)
def test_tags_that_other_toolkits_get_wrong(lang, text, word, upos):
    assert {token.text: token.upos for token in nlptools.process(text, lang=lang)}[word] == upos


def test_german_case_gender_and_a_crossing_arc(german):
    doc = german("Sie hat dem Lehrer ein Buch gegeben, das niemand kennt.")
    assert doc[3].feats == {"Case": "Dat", "Gender": "Masc", "Number": "Sing"}
    assert (doc[10].deprel.partition(":")[0], doc[10].head.text) == ("acl", "Buch")
    assert "gegeben" not in [word.text for word in doc[5].subtree]


def test_entities_slice_the_text_after_a_contraction(german):
    doc = german("Im Sommer fuhr Angela Merkel vom Bahnhof nach Hamburg.")
    found = [(doc.text[entity.start : entity.end], entity.label) for entity in doc.ents]
    assert found == [("Angela Merkel", "PER"), ("Hamburg", "LOC")]


@pytest.mark.parametrize(
    "text",
    [
        "a" * 300_000,
        "k:" * 50_000,
        ".".join(map(str, range(5000))),
        "word " * 30_000,
        "x\0\ud800 é",
    ],
    ids=["letter", "colons", "numbers", "unpunctuated", "control"],
)
def test_pathological_text_goes_through_every_step(english, text):
    doc = english(text)
    assert all(text[word.start : word.end] == word.text for word in doc)
    assert all(len(sentence.root.subtree) == len(sentence) for sentence in doc.sentences)
    assert doc.to_conllu().count("\troot\t") == len(doc.sentences) > 0
