"""Noun chunks, on trees that are written out as word/UPOS/head/relation[/features]."""

import random
from itertools import pairwise
from types import SimpleNamespace

import pytest

import nlptools
from nlptools.core.document import Document
from nlptools.formats.conllu import read_conllu
from nlptools.lang.language import language
from nlptools.parsing.noun_chunks import chunk_ranges


def parsed(tree, code):
    rows = [[*word.split("/"), "_"][:5] for word in tree.split()]
    words, upos, heads, deprel, feats = zip(*rows, strict=True)
    heads = [int(head) - 1 if head != "0" else i for i, head in enumerate(heads)]
    doc = Document.from_words([words], upos=upos, head=heads, deprel=deprel, feats=feats)
    doc.model = code and SimpleNamespace(language=language(code))
    return doc


def chunks(doc):
    return " | ".join(doc[first:stop].text for first, stop in chunk_ranges(doc))


ENGLISH = {
    "He | a doctor": "He/PRON/5/nsubj is/AUX/5/cop not/PART/5/advmod a/DET/5/det "
    "doctor/NOUN/0/root",
    "the very big , red dog | town": "the/DET/6/det very/ADV/3/advmod big/ADJ/6/amod "
    ",/PUNCT/5/punct red/ADJ/6/amod dog/NOUN/0/root in/ADP/8/case town/NOUN/6/nmod",
    "Ann Lee 's tea cup": "Ann/PROPN/5/nmod:poss Lee/PROPN/1/flat 's/PART/1/case "
    "tea/NOUN/5/compound cup/NOUN/0/root",
    "cats | dogs": "cats/NOUN/0/root and/CCONJ/3/cc dogs/NOUN/1/conj",
    "my friend | Ann": "my/PRON/2/nmod:poss friend/NOUN/0/root Ann/PROPN/2/appos",
    "the then mayor": "only/ADV/4/advmod the/DET/4/det then/ADV/4/advmod mayor/NOUN/0/root",
    "page 3": "There/PRON/2/expl is/VERB/0/root page/NOUN/2/nsubj 3/NUM/3/nummod",
    "Ludwig van Beethoven": "Ludwig/PROPN/0/root van/ADP/3/case Beethoven/PROPN/1/flat",
    "": "Go/VERB/0/root away/ADV/1/advmod",
}
GERMAN = {
    "Berlins neue Brücke": "Berlins/PROPN/3/nmod neue/ADJ/3/amod Brücke/NOUN/0/root",
    "Der Senator | das Thema Flughafen": "Der/DET/2/det Senator/NOUN/3/nsubj vermeidet/VERB/0/root "
    "das/DET/5/det Thema/NOUN/3/obj Flughafen/NOUN/5/appos",
    "die von Eva gebaute Brücke": "die/DET/5/det von/ADP/3/case Eva/PROPN/4/obl "
    "gebaute/ADJ/5/amod Brücke/NOUN/0/root",
    "das Umland | Hamburgs": "das/DET/2/det Umland/NOUN/0/root Hamburgs/PROPN/2/nmod",
    "Bau | neuer Häuser": "Bau/NOUN/0/root neuer/ADJ/3/amod Häuser/NOUN/1/nmod/Case=Gen",
    "Glas kaltes Wasser": "Glas/NOUN/0/root kaltes/ADJ/3/amod Wasser/NOUN/1/nmod/Case=Acc",
    "Eva | Ärztin": "Eva/PROPN/0/root ,/PUNCT/3/punct Ärztin/NOUN/1/appos",
    "Chef | der Bahn": "Chef/NOUN/0/root der/DET/3/det Bahn/NOUN/1/nmod",
    "Kindern | Milch": "gib/VERB/0/root Kindern/NOUN/1/obj/Case=Dat Milch/NOUN/1/obj",
    "er | das Projekt Zukunft": "er/PRON/2/nsubj plant/VERB/0/root das/DET/4/det "
    "Projekt/NOUN/2/nsubj Zukunft/NOUN/2/obj",
    "die Katze | Milch": "trinkt/VERB/0/root die/DET/3/det Katze/NOUN/1/nsubj Milch/NOUN/1/obj",
    "mich | Neuland": "für/ADP/2/case mich/PRON/3/nmod Neuland/NOUN/0/root",
    "der SPD - Chef Paul Roth": "der/DET/4/det SPD/PROPN/4/compound -/PUNCT/2/punct "
    "Chef/NOUN/0/root Paul/PROPN/4/appos Roth/PROPN/5/flat",
    "Baden - Baden": "Baden/PROPN/0/root -/PUNCT/1/punct Baden/PROPN/1/flat",
}


@pytest.mark.parametrize(("code", "trees"), [("en", ENGLISH), ("de", GERMAN)])
def test_chunks(code, trees):
    assert [chunks(parsed(tree, code)) for tree in trees.values()] == list(trees)


@pytest.mark.parametrize(
    "phrase",
    [
        *(f"eine/DET/3/det Tasse/NOUN/1/obj Kaffee/NOUN/3/{r}" for r in ("appos", "nmod", "flat")),
        "eine/DET/3/det Tasse/NOUN/1/obj Kaffee/NOUN/1/obj",
        "eine/DET/4/det Tasse/NOUN/4/compound Kaffee/NOUN/1/obj",
        "eine/DET/3/det Tasse/NOUN/4/nmod Kaffee/NOUN/1/obj",
    ],
)
def test_a_measure_phrase_is_one_chunk_however_it_is_parsed(phrase):
    assert chunks(parsed(f"bestelle/VERB/0/root {phrase}", "de")) == "eine Tasse Kaffee"


def test_without_a_model_the_tags_tell_german():
    doc = parsed("das/DET/2/det Thema/NOUN/0/root Geld/NOUN/2/appos", None)
    assert chunks(doc) == "das Thema | Geld"
    doc.set_column("xpos", ["ART", "NN", "NN"])
    assert chunks(doc) == "das Thema Geld"


def test_a_chunk_does_not_start_inside_a_contraction(tmp_path):
    rows = ["1-2 im _ _ _ _ _ _", "1 in _ ADP _ _ 3 case", "2 dem _ DET _ _ 3 det"]
    rows.append("3 Haus _ NOUN _ _ 0 root")
    (tmp_path / "im.conllu").write_text("".join(f"{row} _ _\n" for row in rows).replace(" ", "\t"))
    [doc] = read_conllu(tmp_path / "im.conllu")
    assert [chunk.text for chunk in doc.noun_chunks] == ["Haus"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Ich möchte gern zum Essen eine Tasse Kaffee bestellen",
            "Ich | Essen | eine Tasse Kaffee",
        ),
        ("Der Senator vermeidet das Thema Flughafen", "Der Senator | das Thema Flughafen"),
        ("Berlins neue Brücke", "Berlins neue Brücke"),
    ],
)
def test_with_the_shipped_german_model(text, expected):
    assert chunks(nlptools.process(text, pipeline=["parse"], lang="de")) == expected


def test_no_trees():
    assert chunk_ranges(Document.from_words([["a", "dog"]])) is None
    assert chunk_ranges(Document("")) == []


def test_any_heads_give_chunks_in_order_and_within_sentences():
    rng = random.Random(0)
    tags = ["NOUN", "PROPN", "NUM", "PUNCT", "ADJ", None]
    relations = ["det", "amod", "flat", "appos", "nmod", "obj", "case", "compound", None]
    for _ in range(2000):
        heads = [min(7, max(0, i + rng.randint(-2, 2))) for i in range(8)]  # cycles, too
        doc = Document.from_words(
            [["w"] * 8] * 2,
            head=heads + [rng.choice([head + 8] * 9 + [-1]) for head in heads],
            upos=rng.choices(tags, k=16),
            deprel=rng.choices(relations, k=16),
            xpos=["NE"] * 16,
        )
        ranges = chunk_ranges(doc)
        assert all(first < stop and first // 8 == (stop - 1) // 8 for first, stop in ranges)
        assert all(one[1] <= other[0] for one, other in pairwise(ranges))


@pytest.mark.parametrize(("step", "deprel"), [(1, "compound"), (-1, "flat")])
def test_a_very_deep_tree(step, deprel):
    size = 50_000
    heads = [min(size - 1, max(0, i + step)) for i in range(size)]
    relations = ["root" if head == i else deprel for i, head in enumerate(heads)]
    doc = Document.from_words([["w"] * size], head=heads, deprel=relations, upos=["NOUN"] * size)
    assert chunk_ranges(doc) == [(0, size)]
