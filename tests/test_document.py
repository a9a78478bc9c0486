import pickle
from random import Random

import pytest
from random_trees import ancestors, random_tree

from nlptools import Document, Span


def with_heads(heads):
    words = [f"w{i}" for i in range(len(heads))]
    own = [1 + (i if head < 0 else head) for i, head in enumerate(heads)]
    return Document.from_words([["First"], words], head=[0, *own])


@pytest.fixture
def doc():
    return Document.from_words([["Hens", "lay", "eggs"], ["Good", "!"]])


def test_views_share_offsets(doc):
    assert doc.text == "Hens lay eggs Good !"
    assert [(word.i, doc.text[word.start : word.end]) for word in doc][3] == (3, "Good")
    assert [sentence.text for sentence in doc.sentences] == ["Hens lay eggs", "Good !"]
    assert (doc[1:3].text, doc[1:3].start, doc[1:3].end) == ("lay eggs", 5, 13)
    assert doc.sentences[-1][-1] == doc[-1] == doc[2:][2]
    assert (len(doc[4:2]), doc[5:].text) == (0, "")
    with pytest.raises(IndexError):
        doc.sentences[0][3]
    with pytest.raises(ValueError, match="step"):
        doc[::2]


def test_what_no_step_set_is_none(doc):
    names = "upos xpos feats lemma stem head deprel tag_probability children n_lefts left_edge"
    assert [getattr(doc[0], name) for name in names.split()] == [None] * 11
    assert (doc.ents, doc.noun_chunks, doc.cats, doc.sentences[0].root) == (None,) * 4


def test_tutorial_names(doc):
    tokens = doc.sentences[0].tokens
    assert [token.raw for token in tokens] == ["<SOS>", "Hens", "lay", "eggs", "<EOS>"]
    assert (tokens[0].PoS, tokens[-1].lemma, tokens[-1].get()) == (None, None, "<EOS>")
    word = tokens[1]
    word.upos = "NOUN"
    assert (word.PoS, word.get()) == ("NOUN", "Hens")
    word.xpos, word.lemma = "NNS", "hen"
    assert (word.PoS, word.repr, repr(word), str(word)) == ("NNS", "hen", "hen", "Hens")


@pytest.mark.parametrize("seed", range(30))
def test_navigation_agrees_with_brute_force_on_crossing_trees(seed):
    random = Random(seed)
    heads = random_tree(random, random.randint(1, 12))
    sentence = with_heads(heads).sentences[1]

    def places(words):
        return [word.i - 1 for word in words]

    for i, word in enumerate(sentence):
        children = [j for j, head in enumerate(heads) if head == i]
        subtree = [j for j in range(len(heads)) if j == i or i in ancestors(heads, j)]
        assert places(word.children) == children == places(word.lefts + word.rights)
        assert word.n_lefts == sum(j < i for j in children) == len(children) - word.n_rights
        assert places(word.subtree) == subtree
        assert places([word.left_edge, word.right_edge]) == [subtree[0], subtree[-1]]
        assert places(word.ancestors) == ancestors(heads, i)
    assert sentence.root.head == sentence.root == sentence[heads.index(-1)]


def test_a_deep_tree_needs_no_recursion():
    doc = with_heads([*range(1, 5000), -1])
    assert (len(doc[1].ancestors), doc[-1].left_edge) == (4999, doc[1])


def test_heads_can_be_reassigned_but_not_broken():
    doc = with_heads([1, -1, 1])
    assert doc[2].n_rights == 1
    doc[3].head = doc[1]
    assert doc[2].n_rights == 0
    with pytest.raises(ValueError, match="same sentence"):
        doc[1].head = doc[0]
    doc[1].head = doc[3]
    with pytest.raises(ValueError, match="cycle"):
        _ = doc[1].ancestors


def test_entities_can_be_assigned(doc):
    doc.ents = [Span(doc, 0, 1, "LOC", "deriv", 0.5), doc.char_span(5, 13, "X")]
    assert [(e.text, e.label, e.subtype, e.confidence) for e in doc.ents] == [
        ("Hens", "LOC", "deriv", 0.5),
        ("lay eggs", "X", None, None),
    ]
    with pytest.raises(ValueError, match="overlap"):
        doc.ents = [Span(doc, 0, 2, "A"), Span(doc, 1, 3, "B")]
    with pytest.raises(ValueError, match="word boundaries"):
        doc.char_span(5, 12)


def test_copies_are_whole_and_independent(doc):
    doc[0].feats, doc[0].lemma, doc.cats = {"Number": "Plur"}, "hen", {"farm": 1.0}
    for copy in [doc.copy(), pickle.loads(pickle.dumps(doc))]:
        assert (copy[0].feats, copy[0].lemma, copy.cats) == ({"Number": "Plur"}, "hen", doc.cats)
        copy[0].feats = {"Number": "Sing"}
        assert doc.to_arrays()["feats_labels"].tolist() == [None, "Number=Plur"]


def test_arrays(doc):
    doc[1].upos = "VERB"
    arrays = doc.to_arrays()
    assert arrays["upos_labels"][arrays["upos"]].tolist() == [None, "VERB", None, None, None]
    assert arrays["start"].tolist() == [0, 5, 9, 14, 19]
    assert arrays["sentence"].tolist() == [0, 0, 0, 1, 1]
    assert len(Document("").to_arrays()["head"]) == 0


@pytest.mark.parametrize("words", ["Hens lay", ["Hens", "lay"], [["Hens", 3]], [["Hens", " "]]])
def test_words_must_be_lists_of_words(words):
    with pytest.raises((TypeError, ValueError), match="word"):
        Document.from_words(words)
