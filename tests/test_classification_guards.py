import pytest
from click.testing import CliRunner

from nlptools import TextCategorizer
from nlptools.classification.vectorizers import BagOfWords
from nlptools.cli.classify import command


def test_predictions_never_replace_their_input(tmp_path):
    TextCategorizer().fit(["good", "bad"], ["+", "-"]).save(tmp_path / "model")
    texts = tmp_path / "texts.txt"
    texts.write_text("good\n")
    arguments = ["predict", str(texts), "--model", str(tmp_path / "model"), "-o", str(texts)]
    assert "input" in str(CliRunner().invoke(command, arguments).exception)
    assert texts.read_text() == "good\n"


def test_rows_of_indicators_are_not_taken_for_labels():
    with pytest.raises(TypeError, match="indicators"):
        TextCategorizer(multi_label=True).fit(["a", "b"], [[1, 0, 0], [0, 1, 1]])


def test_a_span_keeps_its_own_annotation(german):
    sentence = german("Es regnet. Die Häuser stehen.").sentences[1]
    assert list(BagOfWords(form="lemma").terms([sentence])) == [["der", "haus", "stehen"]]
