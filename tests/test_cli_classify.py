"""The `nlptools classify` commands."""

import json

import pytest
from click.testing import CliRunner

from nlptools.classification.categorizer import TextCategorizer
from nlptools.cli.main import main

DATA = "label;text\n" + "spam;Win £100 cash\nham;See you at home\nspam;Free prize\nham;Tea?\n" * 3


def run(*arguments, input=None):
    return CliRunner().invoke(main, ["classify", *map(str, arguments)], input=input)


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text(DATA, "utf-8")
    return path


@pytest.fixture
def model(data, tmp_path):
    result = run("train", data, "--out", tmp_path / "model")
    assert (result.exit_code, result.stdout) == (0, "")
    return tmp_path / "model"


def labels(result):
    return [line.split("\t")[0] for line in result.stdout.splitlines()]


def test_evaluate(data, model):
    assert run("evaluate", data, "--model", model).stdout.split()[:2] == ["accuracy", "100.00"]
    data.write_text(DATA + "eggs;Free prize\n", "utf-8")
    result = run("evaluate", data, "--model", model, "--json")
    assert json.loads(result.stdout)["accuracy"] == 12 / 13
    assert "does not know" in result.stderr


def test_predict_answers_every_line(model):
    found = labels(run("predict", "--model", model, input='free cash\r\n\n"see\tyou\u2028home'))
    assert len(found) == 3
    assert found[::2] == ["spam", "ham"]


def test_predict_reads_tables(data, model):
    assert labels(run("predict", data, "--model", model)) == ["spam", "ham"] * 6
    assert len(labels(run("predict", data, "--model", model, "--input-format", "lines"))) == 13


def test_multi_label(data, tmp_path):
    data.write_text("text;tags\n" + "rain;wet\nsnow;wet,cold\nfrost;cold\nsun;\n" * 5)
    run("train", data, "--out", tmp_path / "m", "--multi-label")
    result = run("predict", "--model", tmp_path / "m", input="snow\nsun\nrain\n")
    assert labels(result) == ["cold,wet", "", "wet"]
    assert "100.00" in run("evaluate", data, "--model", tmp_path / "m").stdout.splitlines()[0]


def test_numbers_as_labels(data, tmp_path):
    TextCategorizer().fit(["good", "bad"], [1, 0]).save(tmp_path / "m")
    data.write_text("text,label\ngood,1\nbad,0\n")
    result = run("evaluate", data, "--model", tmp_path / "m", "--json")
    assert json.loads(result.stdout)["accuracy"] == 1


def test_a_mistake_is_one_line_and_keeps_the_model(data, model):
    before = (model / "model.json").read_bytes()
    data.write_text(DATA, "latin-1")
    result = run("train", data, "--out", model)
    assert result.exit_code == 1
    assert result.stderr.count("\n") == 1
    assert "--encoding" in result.stderr
    assert (model / "model.json").read_bytes() == before
    assert run("train", data, "--out", model, "--encoding", "latin-1").exit_code == 0
