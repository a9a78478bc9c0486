import numpy as np

from nlptools.lexicon.refining import refined
from nlptools.lexicon.word_list import WordList
from nlptools.lexicon.word_vectors import WordVectors, unit_length


def test_refining_brings_the_forms_of_a_word_together():
    words = WordList.of(["walk", "Walking", *(f"w{n}" for n in range(200))])
    rows = np.random.default_rng(0).normal(size=(202, 30)).astype(np.float32)

    def cosine(lang):
        first, second = unit_length(refined(WordVectors(words, rows), lang).rows[:2].astype("f4"))
        return first @ second

    assert cosine("en") > cosine("xx") + 0.3


def test_a_rare_word_takes_the_vector_of_its_class(german):
    vocab = german.vocab
    row = vocab.vectors.words.size + 100
    fine = vocab.classes[:, 1]
    members = vocab.vectors.rows[fine[: vocab.vectors.words.size] == fine[row]]
    rare = next(
        word
        for word, kind in zip(vocab.words.texts[row:], fine[row:], strict=True)
        if kind == fine[row] and vocab.vectors.words.find_any_case(word) < 0
    )
    assert np.allclose(vocab[rare].vector, members.mean(axis=0) * vocab.vectors.scale, atol=1e-6)
