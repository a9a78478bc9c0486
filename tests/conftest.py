from pathlib import Path

import pytest

import nlptools


@pytest.fixture(scope="session")
def treebank():
    return Path(__file__).parent / "data" / "tiny_en.conllu"


@pytest.fixture(scope="session")
def tiny(treebank):
    """A pipeline trained on the small treebank."""
    return nlptools.train(treebank, lang="en")


@pytest.fixture(scope="session")
def english():
    return nlptools.load("en")


@pytest.fixture(scope="session")
def german():
    return nlptools.load("de")
