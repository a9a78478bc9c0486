from random import Random

import numpy as np
import pytest
from random_trees import ancestors, has_crossing_arcs, random_tree

import nlptools
from nlptools import Document
from nlptools.engine.batch import Batch
from nlptools.engine.kernel import run_kernels
from nlptools.learning.simd import use_vector_instructions
from nlptools.parsing.parser import Parser
from nlptools.parsing.projectivity import lift, restored
from nlptools.parsing.training import train_parser


def heads_of(sentence):
    return [-1 if word.head == word else word.head.i - sentence.first for word in sentence]


def tree_document(heads, name, relations):
    words = [f"{name}-{i}" for i in range(len(heads))]
    own = [i if head < 0 else head for i, head in enumerate(heads)]
    return Document.from_words(
        [words], head=own, deprel=relations, upos=["X"] * len(heads), xpos=words
    )


def parsed(parser, docs, beam=8):
    docs = [doc.copy() for doc in docs]
    run_kernels([parser.kernel(beam)], docs, Batch(None))
    return docs


@pytest.mark.parametrize("seed", range(40))
def test_lifting_leaves_no_crossing_and_restoring_undoes_single_lifts(seed):
    random = Random(seed)
    heads = random_tree(random, random.randint(1, 7))
    lifted = lift(heads)
    assert not has_crossing_arcs(lifted)
    assert (lifted == heads) == (not has_crossing_arcs(heads))
    assert all(new in [*ancestors(heads, word), -1] for word, new in enumerate(lifted))
    relations = [f"r{word}" for word in range(len(heads))]
    wanted = [
        None if old == new else relations[old] for old, new in zip(heads, lifted, strict=True)
    ]
    back = restored(lifted, relations, wanted)
    assert all(back.index(-1) in [word, *ancestors(back, word)] for word in range(len(back)))
    if len(wanted) - wanted.count(None) <= 1:
        assert back == heads


def test_restoring_prefers_the_nearest_of_equal_candidates():
    relations = ["obj", "root", "obj", "advmod", "acl"]
    assert restored([1, -1, 1, 1, 1], relations, [None] * 4 + ["obj"]) == [1, -1, 1, 1, 2]


def test_the_parser_can_learn_any_projective_tree():
    random = Random(1)
    trees = [lift(random_tree(random, random.randint(1, 12))) for _ in range(60)]
    docs = [
        tree_document(heads, n, ["root" if head < 0 else "dep" for head in heads])
        for n, heads in enumerate(trees)
    ]
    found = parsed(train_parser(docs * 4), docs)
    assert [heads_of(doc.sentences[0]) for doc in found] == trees


def test_crossing_arcs_come_back_with_plain_labels():
    heads, relations = [1, 2, -1, 1], ["det", "nsubj", "root", "acl"]
    docs = [tree_document(heads, "w", relations)] * 20
    [doc] = parsed(train_parser(docs), docs[:1])
    assert (heads_of(doc.sentences[0]), doc.column("deprel")) == (heads, relations)
    [doc] = parsed(train_parser(docs, pseudo_projective=False), docs[:1])
    assert heads_of(doc.sentences[0]) == [1, 2, -1, 2]


@pytest.mark.parametrize("beam", [1, 2, 8, 64])
def test_any_weights_give_one_tree_with_one_root(tiny, beam):
    config, arrays = tiny.model.component("parser").to_parts()
    random = np.random.default_rng(beam)
    for name in ["weights", "labeller.weights"]:
        arrays[name] = random.integers(256, size=arrays[name].shape).astype(arrays[name].dtype)
    words = [[f"w{n}" for n in random.integers(50, size=size)] for size in [*range(1, 40), 900]]
    [doc] = parsed(Parser.from_parts(config | {"margin": 9999}, arrays), [tiny(words=words)], beam)
    for sentence in doc.sentences:
        assert heads_of(sentence).count(-1) == 1
        assert len(sentence.root.subtree) == len(sentence)
        assert [word for word in sentence if word.deprel == "root"] == [sentence.root]


def test_portable_loops_give_the_same_output(english, treebank):
    text = " ".join(doc.text for doc in nlptools.read_conllu(treebank))
    fast = english(text)
    try:
        assert not use_vector_instructions(False)
        portable = english(text)
    finally:
        use_vector_instructions(True)
    assert portable.to_conllu() == fast.to_conllu()
    assert [word.tag_probability for word in portable] == [word.tag_probability for word in fast]


@pytest.mark.parametrize("beam", [0, -1, 65])
def test_beam_width_is_checked(beam):
    with pytest.raises(ValueError, match="beam"):
        nlptools.load("en", beam=beam)
