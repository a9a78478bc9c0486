import pickle
import random

import numpy as np
import pytest

from nlptools.core.document import Document
from nlptools.core.errors import DataError
from nlptools.engine.batch import Batch
from nlptools.engine.kernel import run_kernels
from nlptools.formats.conllu import read_treebank
from nlptools.preprocessing.lemmatization.edits import BackEdit, FrontEdit, find_edits
from nlptools.preprocessing.lemmatization.lemmatizer import Lemmatizer
from nlptools.preprocessing.lemmatization.training import train_lemmatizer


def annotated(text):
    """A document of words written as form/lemma/UPOS/XPOS/features; the last three are optional."""
    rows = [[*word.split("/"), "", "", ""][:5] for word in text.split()]
    forms, *columns = ([value or None for value in column] for column in zip(*rows, strict=True))
    names = ("lemma", "upos", "xpos", "feats")
    return Document.from_words([forms], **dict(zip(names, columns, strict=True)))


GERMAN = annotated("""
    gemacht/machen/VERB/VVPP gesagt/sagen/VERB/VVPP gelacht/lachen/VERB/VVPP
    aufgemacht/aufmachen/VERB/VVPP abgesagt/absagen/VERB/VVPP ausgelacht/auslachen/VERB/VVPP
    anzusagen/ansagen/VERB/VVIZU aufzumachen/aufmachen/VERB/VVIZU zugeben/zugeben/VERB/VVINF
    ging/gehen/VERB/VVFIN sagt/sagen/VERB/VVFIN Macht/machen/VERB/VVFIN lacht/lachen/VERB/VVFIN
    Häuser/Haus/NOUN/NN Kräuter/Kraut/NOUN/NN Macht/Macht/NOUN/NN Lehrer/Lehrer/NOUN/NN
    Maler/Maler/NOUN/NN Tisch/Tisch/NOUN/NN Berlin/Berlin/PROPN/NE
""")


@pytest.fixture(scope="module")
def lemmatizer():
    return train_lemmatizer([GERMAN])


def lemmas(kernel, doc):
    run_kernels([kernel], [doc], Batch(None))
    return doc.column("lemma")


@pytest.mark.parametrize(
    ("word", "lemma", "front", "back"),
    [
        ("dog", "dog", FrontEdit(), BackEdit()),
        ("tries", "try", FrontEdit(), BackEdit("ies", "y")),
        ("häuser", "haus", FrontEdit(), BackEdit("er", "", "äu", "au")),
        ("gemacht", "machen", FrontEdit(False, "ge", ""), BackEdit("t", "en")),
        ("aufzumachen", "aufmachen", FrontEdit(True, "zu", ""), BackEdit()),
        ("gath", "cath", FrontEdit(False, "g", "c"), BackEdit()),
    ],
)
def test_edits_are_the_general_ones(word, lemma, front, back):
    assert find_edits(word, lemma) == (front, back)


@pytest.mark.parametrize(
    "tags", [("upos", "xpos", "feats"), ("upos", "xpos"), ("upos",), ("xpos",)]
)
def test_training_words_get_their_lemma_from_any_of_their_tags(lemmatizer, tags):
    columns = {name: GERMAN.column(name) for name in tags}
    doc = Document.from_words([GERMAN.column("text")], **columns)
    assert lemmas(lemmatizer.kernel(), doc) == GERMAN.column("lemma")


@pytest.mark.parametrize(
    ("word", "xpos", "lemma"),
    [
        ("gekocht", "VVPP", "kochen"),
        ("abgekocht", "VVPP", "abkochen"),
        ("zuzugeben", "VVIZU", "zugeben"),
        ("Baumhäuser", "NN", "Baumhaus"),
        ("Kocht", "VVFIN", "kochen"),
        ("Ging", "VVFIN", "gehen"),
        ("Hamburg", "NE", "Hamburg"),
        ("Häuser", "no such tag", "Häuser"),
    ],
)
def test_rules_carry_over_to_new_words(lemmatizer, word, xpos, lemma):
    assert lemmatizer.lemma(word, xpos=xpos) == lemma


def test_features_tell_lemmas_apart():
    model = train_lemmatizer([annotated("lay/lie/VERB//Tense=Past lay/lay/VERB//Tense=Pres")])
    assert model.lemma("lay", "VERB", feats="Tense=Past") == "lie"
    assert model.lemma("lay", "VERB", feats="Tense=Pres") == "lay"


def test_gold_beats_silver_and_silver_fills_gaps():
    silver = annotated("ging/gingen/VERB/VVFIN " * 50 + "mir/ich/PRON/PPER")
    model = train_lemmatizer([GERMAN], [silver])
    assert model.lemma("ging", "VERB", "VVFIN") == "gehen"
    assert model.lemma("mir", "PRON", "PPER") == "ich"


def test_a_slip_is_not_learnt_but_a_usual_misspelling_is():
    doc = annotated("form/from/ADP/IN/Typo=Yes in/in/ADP/IN " + "teh/the/DET/DT/Typo=Yes " * 3)
    model = train_lemmatizer([doc], [annotated("form/from/ADP/IN " * 5)])
    assert model.lemma("form", "ADP", "IN") == "form"
    assert model.lemma("teh", "DET", "DT") == "the"


def test_a_language_brings_its_irregular_forms():
    docs = [annotated("walked/walk/VERB/VBD talked/talk/VERB/VBD")]
    assert train_lemmatizer(docs).lemma("fought", xpos="VBD") == "fought"
    assert train_lemmatizer(docs, language_code="en").lemma("fought", xpos="VBD") == "fight"


def test_either_apostrophe_will_do():
    model = train_lemmatizer([annotated("'re/be/AUX O'Neil/O'Neil/PROPN")])
    assert model.lemma("’re", "AUX") == "be"
    assert model.lemma("O’Brien", "PROPN") == "O’Brien"


def test_data_without_lemmas_is_refused():
    with pytest.raises(DataError, match="lemma"):
        train_lemmatizer([Document.from_words([["a"]], upos=["DET"])])


def test_one_word_without_tags_is_enough():
    assert train_lemmatizer([annotated("went/go")]).lemma("went") == "go"


def test_the_cache_never_changes_a_lemma(lemmatizer):
    rng = random.Random(0)
    pieces = ["ge", "zu", "Häus", "er", "t", "mach", "İ", "ß", "\ud800", "😀", "X" * 39, "’"]
    words = ["".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(50_000)]
    words += ["a" * 300_000]
    tags = rng.choices(["VVPP", "VVIZU", "VVFIN", "NN", None], k=len(words))
    expected = [lemmatizer.lemma(word, xpos=tag) for word, tag in zip(words, tags, strict=True)]
    kernel = lemmatizer.kernel()
    assert all(expected)
    for _ in range(2):
        assert lemmas(kernel, Document.from_words([words], xpos=tags)) == expected


def test_lemmas_come_from_the_normalized_word(lemmatizer):
    doc = annotated("Ha\u0308u\u00adser//NOUN")
    assert lemmas(lemmatizer.kernel(), doc) == ["Haus"]


def test_overrides_go_from_xpos_to_upos_to_the_form(lemmatizer):
    overrides = {"a": "any", ("a", "NOUN"): "upos", ("a", "NE"): "xpos", "u\u0308": "x" * 500}
    doc = annotated("A//X a//NOUN/NE a//NOUN/NN a//VERB A//X ü//X ging//VERB")
    expected = ["any", "xpos", "upos", "any", "A", "x" * 500, "gehen"]
    assert lemmas(lemmatizer.kernel(overrides), doc) == expected


@pytest.mark.parametrize("overrides", [["a"], {1: "a"}, {("a",): "b"}, {"a": None}, {"a": " "}])
def test_bad_overrides_are_refused(lemmatizer, overrides):
    with pytest.raises((TypeError, ValueError), match="lemma"):
        lemmatizer.kernel(overrides)


def test_training_is_repeatable_and_survives_saving(treebank):
    docs = read_treebank(treebank)
    model = train_lemmatizer(docs)
    arrays = model.to_parts()[1]
    for name, array in train_lemmatizer(docs).to_parts()[1].items():
        assert np.array_equal(array, arrays[name])
    expected = lemmas(model.kernel(), docs[0].copy())
    for copy in Lemmatizer.from_parts(*model.to_parts()), pickle.loads(pickle.dumps(model)):
        assert lemmas(copy.kernel(), docs[0].copy()) == expected


@pytest.mark.parametrize(
    "name",
    ["lengths", "exception_lemmas", "front_edits", "back_edits", "back_nodes", "back_choices"],
)
def test_indexes_out_of_range_are_refused(lemmatizer, name):
    config, arrays = lemmatizer.to_parts()
    with pytest.raises(ValueError, match=name):
        Lemmatizer.from_parts(config, arrays | {name: np.full_like(arrays[name], 255)})


@pytest.mark.parametrize("name", ["text", "tag_facts", "exception_keys", "front_keys"])
def test_arrays_of_the_wrong_length_are_refused(lemmatizer, name):
    config, arrays = lemmatizer.to_parts()
    with pytest.raises(ValueError):
        Lemmatizer.from_parts(config, arrays | {name: arrays[name][:0]})


@pytest.mark.parametrize(
    ("xpos", "pairs"),
    [
        ("VBD", "rated:rate saved:save stopped:stop tried:try"),
        ("VBG", "hoping:hope singing:sing bringing:bring"),
        ("VBP", "need:need feed:feed proceed:proceed"),
        ("NNS", "boxes:box cities:city houses:house"),
    ],
)
def test_english_model(english, xpos, pairs):
    model = english.model.component("lemmatizer")
    for word, lemma in (pair.split(":") for pair in pairs.split()):
        assert model.lemma(word, xpos=xpos) == lemma


@pytest.mark.parametrize(
    ("xpos", "pairs"),
    [
        ("VVFIN", "schläfst:schlafen liest:lesen aufstehst:aufstehen kaufst:kaufen"),
        ("VVPP", "aufgemacht:aufmachen angegeben:angeben"),
        ("ADJA", "Frische:frisch Kleine:klein"),
        ("NN", "Baumhäuser:Baumhaus Kinderbücher:Kinderbuch"),
    ],
)
def test_german_model(german, xpos, pairs):
    model = german.model.component("lemmatizer")
    for word, lemma in (pair.split(":") for pair in pairs.split()):
        assert model.lemma(word, xpos=xpos) == lemma
