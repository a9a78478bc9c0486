import pickle
import subprocess
import sys
from pathlib import Path

import conllu
import pytest

from nlptools.core.document import Document
from nlptools.core.errors import DataError
from nlptools.formats.conllu import (
    from_token_lists,
    opens_paragraph,
    read_conllu,
    read_treebank,
    running_texts,
    to_conllu,
    to_token_lists,
    write_conllu,
)

TINY = Path(__file__).parent / "data" / "tiny_en.conllu"


def rows(*lines):
    """A sentence from short lines: columns between spaces, · for a space, the rest _."""

    def row(line):
        fields = line.split(" ")
        return "\t".join(fields + ["_"] * (10 - len(fields))).replace("·", " ")

    return "".join(f"{line if line.startswith('#') else row(line)}\n" for line in lines) + "\n"


ODD = rows(
    "# newdoc",
    "#",
    "# a free comment ",
    "# note = one",
    "# note = two",
    "0.1 said say VERB _ _ _ _ 0:root",
    "1 # # SYM _ _ 4 dep 4:dep Flag|Gloss=a=b",
    "2-3 im _ _ _ Typo=Yes",
    "2 in in ADP _ _ 4 case 4:case NER=O",
    "3 dem der DET _ _ 4 det 4:det",
    "4 New·York New·York PROPN _ _ 0 root 0.1:obl A=1|NER=B-LOC|SpaceAfter=No",
    "4.1 is be AUX _ _ _ _ 4:cop",
    "5 _ _ SYM _ _ 4 dep 4:dep",
    "6 u\u0308😀 u\u0308😀 X _ _ 4 dep 4:dep a||b|",
)


@pytest.fixture
def save(tmp_path):
    def write(text):
        path = tmp_path / "in.conllu"
        path.write_bytes(text.encode())
        return path

    return write


def written(docs):
    return "".join(map(to_conllu, docs))


def assert_valid(path):
    command = "import sys; from udtools.cli import main; sys.exit(main())"
    arguments = [sys.executable, "-c", command, "--lang", "en", "--level", "2", path]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_columns_agree_with_the_conllu_package():
    ours = [sentence for doc in read_conllu(TINY) for sentence in doc.sentences]
    for sentence, theirs in zip(ours, conllu.parse(TINY.read_text("utf-8")), strict=True):
        assert sentence.text == theirs.metadata["text"]
        words = [token for token in theirs if isinstance(token["id"], int)]
        for word, token in zip(sentence, words, strict=True):
            head = 0 if word.head == word else word.head.i - sentence.first + 1
            found = word.text, word.lemma, word.upos, word.xpos, word.feats or None, head
            assert (*found, word.deprel) == tuple(token.values())[1:8]
            assert word.doc.text[word.start : word.end] == word.text


@pytest.mark.parametrize("text", [ODD, TINY.read_text("utf-8")], ids=["odd", "tiny"])
@pytest.mark.parametrize("name", ["out.conllu", "out.conllu.gz", "out.conllu.xz"])
def test_round_trip(save, tmp_path, text, name):
    write_conllu(read_conllu(save(text)), tmp_path / name)
    assert written(pickle.loads(pickle.dumps(list(read_conllu(tmp_path / name))))) == text


def test_what_an_odd_sentence_means(save):
    [doc] = read_conllu(save(ODD))
    assert doc.text == "# im New York_ u\u0308😀"
    assert [(w.text, w.start, w.end, w.multiword) for w in doc[1:3]] == [
        ("in", 2, 4, "im"),
        ("dem", 2, 4, "im"),
    ]
    assert doc.column("entity") == ["O", "O", "O", "B-LOC", "O", "O"]
    assert (doc[0].feats, doc[0].xpos, doc[5].norm) == ({}, None, "ü😀")


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.replace("# newdoc id = tiny-2", "\ufeff# newdoc id = tiny-2"),
        lambda text: "\n" + text.replace("\n\n", "\n\n \t\n\n"),
        lambda text: text.replace("=No\n", "=No \t\n"),
        str.rstrip,
    ],
)
def test_untidy_files_read_like_clean_ones(save, change):
    clean = TINY.read_text("utf-8")
    assert written(read_conllu(save(change(clean)))) == clean


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["1 a", "2-2 b", "2 b"], "line 4: the range 2-2"),
        (["1-2 ab", "1 a", "2-3 bc", "2 b", "3 c"], "line 5: the range 2-3"),
        (["1-3 ab", "1 a", "2 b"], "line 5: a range goes beyond"),
        (["1 a _ _ _ _ _ _ _ _ extra"], "line 3: expected 10 columns.*found 11"),
        (["1 a _ _ _ _ 3", "2 b _ _ _ _ 0"], "line 3: the head 3 is beyond"),
        (["1 a _ _ _ _ -1"], "line 3: HEAD must be"),
        (["1 a _ _ _ _ 99999999999"], "line 3: HEAD must be"),
        (["1 a _ _ _ _ 1"], "line 3: .*cycle"),
        (["1 a _ _ _ _ 0", "2 b _ _ _ _ 3", "3 c _ _ _ _ 2"], "line 4: .*cycle"),
        (["1 a", "1 b"], "line 4: expected the ID 2"),
        (["1 ·"], "line 3: FORM is only white space"),
        (["1 a  X"], "line 3: LEMMA is empty"),
        (["0.1 a"], "line 3: the sentence has no words"),
    ],
)
def test_faults_are_named_with_file_and_line(save, lines, message):
    with pytest.raises(DataError, match=f"in.conllu, {message}"):
        read_treebank(save(rows("1 fine") + rows(*lines)))


@pytest.mark.parametrize("text", ["", "\n\n", "# only a comment\n"])
def test_an_empty_treebank_is_refused(save, text):
    assert list(read_conllu(save(text))) == []
    with pytest.raises(DataError, match="has no sentences"):
        read_treebank(save(text))


def test_reading_is_lazy(save):
    docs = read_conllu(save(rows("1 fine") + "broken\n"))
    assert next(docs).text == "fine"
    with pytest.raises(DataError, match="line 3"):
        next(docs)


def test_documents_paragraphs_and_spaces(save):
    path = save(
        rows("1-2 ab _ _ _ _ _ _ _ SpaceAfter=No", "1 a", "2 b")
        + rows("# text = does not fit", "1 c _ _ _ _ _ _ _ SpaceAfter=No", "2 d")
        + rows("1 e")
        + rows("# newdoc id = x", "# text = f\u00a0 g", "1 f", "2 g")
        + rows("1 h _ _ _ _ _ _ _ SpaceAfter=No")
        + rows("1 i")
        + rows("# newpar", "1 j")
    )
    docs = list(read_conllu(path))
    assert [doc.text for doc in docs] == ["ab", "cd", "e", "f\u00a0 g hi\n\nj"]
    assert [opens_paragraph(doc) for doc in docs] == [False, False, False, True]
    assert list(running_texts(docs)) == ["abcd e", docs[3].text]


def test_a_long_document_is_cut_and_label_tables_start_anew(save):
    text = "# newdoc\n" + "".join(rows(f"1 a _ _ T{i}") for i in range(30_002))
    docs = list(read_conllu(save(text)))
    assert [len(doc) for doc in docs] == [10_000, 10_000, 10_000, 2]
    assert written(docs) == text
    assert len(docs[3].to_arrays()["xpos_labels"]) < 20_000


def test_tagged_text(save):
    docs = read_treebank(save("#/# 1/2/CD\n\nThe/DT  cat/NN\n"))
    assert [[(w.text, w.xpos, w.upos) for w in doc] for doc in docs] == [
        [("#", "#", None), ("1/2", "CD", None)],
        [("The", "DT", None), ("cat", "NN", None)],
    ]
    assert read_treebank(save("The/DET cat/NOUN"))[0].column("upos") == ["DET", "NOUN"]
    with pytest.raises(DataError, match="line 2: expected word/TAG, not 'cat'"):
        read_treebank(save("A/DT\nThe/DT cat\n"))


def test_changed_columns_are_written_and_the_rest_kept(save):
    [doc] = read_conllu(save(ODD))
    doc[0].lemma, doc[0].xpos = "a\tb\n", "X\tY"
    doc.set_column("entity", ["B-X", "O", "O", "O", "O", "O"])
    assert to_conllu(doc) == (
        ODD.replace("#\t#\tSYM\t_", "#\ta b\tSYM\tX Y")
        .replace("a=b", "a=b|NER=B-X")
        .replace("|NER=B-LOC", "")
    )


def test_a_new_tree_replaces_the_enhanced_graph(save):
    [doc] = read_conllu(save(ODD))
    doc[5].head = doc[4]
    [sentence] = to_token_lists(doc)
    assert [token["id"] for token in sentence] == [1, (2, "-", 3), 2, 3, 4, 5, 6]
    for token in sentence.filter(id=lambda number: isinstance(number, int)):
        assert token["deps"] == [(token["deprel"], token["head"])]


def test_documents_from_text_are_valid(tmp_path):
    docs = list(read_conllu(TINY))
    for doc in docs:
        doc.source = None
    words = ["u\u0308", "a\tb\u2028c", "_", "#", "a|b"]
    odd = Document.from_words([words], head=[0] * 5, upos=["X"] * 5, deprel=["root", *["dep"] * 4])
    odd.stems = words
    path = tmp_path / "out.conllu"
    write_conllu([*docs, Document(" "), odd], path)
    assert_valid(path)
    *again, last = read_conllu(path)
    assert [doc.text for doc in again] == [doc.text for doc in docs]
    assert [doc.column("entity") for doc in again] == [doc.column("entity") for doc in docs]
    assert last.column("text") == ["ü", "a b c", "_", "#", "a|b"]
    assert "\tStem=a\\pb\n" in path.read_text("utf-8")


def test_a_lone_surrogate_is_replaced():
    doc = Document.from_words([["a\ud800", "\udfff b"]])
    assert "# text = a\ufffd \ufffd b\n1\ta\ufffd\t" in to_conllu(doc)


def test_a_foreign_source_is_refused():
    doc = Document.from_words([["a", "b"]])
    for doc.source in (b"", b"\t", b"\t_\t_\t_\t_\n\n", b"\t\n\t"):
        with pytest.raises(ValueError, match="source"):
            to_conllu(doc)


def test_token_lists():
    doc = next(read_conllu(TINY))
    lists = to_token_lists(doc)
    assert lists[0].to_tree().token["form"] == "sleeps"
    assert to_conllu(from_token_lists(lists)) == to_conllu(doc)
    bare = from_token_lists([conllu.TokenList([{"upos": "INTJ", "form": "Hi"}, {"form": "all"}])])
    assert (bare.text, bare.column("upos")) == ("Hi all", ["INTJ", None])
    assert len(from_token_lists([])) == 0
