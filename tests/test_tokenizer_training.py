"""Training on small made-up treebanks, each with one convention to learn."""

import copy
import itertools

import numpy as np
import pytest

from nlptools.core.document import Document
from nlptools.core.errors import DataError
from nlptools.formats.conllu import read_conllu
from nlptools.lang.language import language
from nlptools.preprocessing.tokenization.tokenizer import Tokenizer
from nlptools.preprocessing.tokenization.training import train_tokenizer


@pytest.fixture
def train(tmp_path):
    """Train on sentences in which | is a cut, _ a space in a word, and du=de+le a contraction."""

    def run(sentences, comment=""):
        path = tmp_path / "train.conllu"
        path.write_text("".join(comment + conllu(s) for s in sentences), "utf-8")
        return train_tokenizer(list(read_conllu(path)), language("xx"))

    return run


def conllu(sentence):
    lines, count = [], 0
    for chunk in sentence.split():
        tokens = chunk.replace("_", " ").split("|")
        for i, token in enumerate(tokens, 1):
            form, _, parts = token.partition("=")
            misc = "_" if i == len(tokens) else "SpaceAfter=No"
            rows = [(count + 1, form, misc)]
            if parts:
                words = parts.split("+")
                rows = [(f"{count + 1}-{count + len(words)}", form, misc)]
                rows += [(count + j, word, "_") for j, word in enumerate(words, 1)]
            count = rows[-1][0]
            lines += [f"{n}\t{text}" + "\t_" * 7 + f"\t{last}\n" for n, text, last in rows]
    return "".join(lines) + "\n"


def split(tokenizer, text):
    doc = Document(text)
    tokenizer.kernel()([doc])
    return [[word.text for word in sentence] for sentence in doc.sentences]


NOUNS = ["".join(letters) for letters in itertools.product("bdgk", "aiu", "lmr")]


def test_ambiguous_contraction_follows_its_context(train):
    tokenizer = train(
        [f"Il parle des=de+les {n}|." for n in NOUNS] + [f"Il mange des {n}|." for n in NOUNS]
    )
    assert split(tokenizer, "Il parle des zob. Il mange des zob.") == [
        ["Il", "parle", "de", "les", "zob", "."],
        ["Il", "mange", "des", "zob", "."],
    ]


def test_prefix_is_cut_from_unseen_words(train):
    tokenizer = train([f"ze {n} we{n}=we+{n}|." for n in NOUNS])
    assert split(tokenizer, "ze tom wetom.") == [["ze", "tom", "we", "tom", "."]]


def test_word_holds_a_space_but_no_line_break(train):
    tokenizer = train([f"Ta {n} sinh_vien {n}|." for n in NOUNS])
    assert split(tokenizer, "Ta bal sinh vien dam.") == [["Ta", "bal", "sinh vien", "dam", "."]]
    assert "sinh" in split(tokenizer, "Ta bal sinh\nvien dam.")[0]


def test_text_without_spaces_and_a_paragraph_for_each_sentence(train):
    parts = itertools.product(["我们", "老师", "他"], ["喜欢", "买"], ["苹果", "书", "电脑"])
    tokenizer = train(["|".join(words) + "|。" for words in parts], "# newpar\n")
    assert split(tokenizer, "老师买电脑。他喜欢书。") == [
        ["老师", "买", "电脑", "。"],
        ["他", "喜欢", "书", "。"],
    ]


def test_data_with_a_space_after_every_word(train):
    tokenizer = train([f"The {n} , too , sleeps ." for n in NOUNS])
    assert split(tokenizer, "The cat, too, sleeps. The dog sleeps.") == [
        ["The", "cat", ",", "too", ",", "sleeps", "."],
        ["The", "dog", "sleeps", "."],
    ]


def test_one_word_is_enough_and_none_is_not(train):
    assert split(train(["Hi"]), "Hi there") == [["Hi", "there"]]
    with pytest.raises(DataError, match="no words"):
        train_tokenizer([Document("")], language("xx"))


@pytest.fixture(scope="module")
def docs(treebank):
    return list(read_conllu(treebank))


@pytest.fixture(scope="module")
def parts(docs):
    return train_tokenizer(docs, language("en")).to_parts()


def test_restored_tokenizer_fits_its_treebank(docs, parts):
    tokenizer = Tokenizer.from_parts(*parts)
    for doc in docs:
        assert split(tokenizer, doc.text) == [[w.text for w in s] for s in doc.sentences]


def test_training_is_repeatable(docs, parts):
    config, arrays = train_tokenizer(docs, language("en")).to_parts()
    assert config == parts[0]
    assert all(np.array_equal(array, parts[1][name]) for name, array in arrays.items())


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("lexical.classes", lambda array: array[:100]),
        ("lexical.keys", lambda array: array[1:]),
        ("lexical.entries", lambda array: array + 5),
        ("seams", lambda array: array.astype(float)),
        ("words.groups", lambda array: np.array([0, 1, 3], np.intc)),
    ],
)
def test_damaged_array_is_refused(parts, name, damage):
    config, arrays = parts
    with pytest.raises(ValueError, match=r"vocabulary|contractions|keys|labels"):
        Tokenizer.from_parts(config, arrays | {name: damage(arrays[name])})


def test_template_that_reads_outside_the_words_is_refused(parts):
    config = copy.deepcopy(parts[0])
    config["sentences"]["templates"][0] = "lower(place)"
    with pytest.raises(ValueError, match="field place"):
        Tokenizer.from_parts(config, parts[1])
