import io
import random
from itertools import pairwise
from pathlib import Path

import pytest
from udtools import udeval

from nlptools.core.document import Document
from nlptools.core.errors import DataError
from nlptools.evaluation import METRICS, evaluate, score
from nlptools.formats.conllu import read_conllu
from nlptools.formats.conllu_reader import read_documents

TINY = Path(__file__).parent / "data" / "tiny_en.conllu"


def random_analysis(text, rng):
    """CoNLL-U that cuts a text into tokens, words and sentences at random."""
    cuts = [0, *sorted(rng.sample(range(1, len(text)), len(text) * 2 // 3)), len(text)]
    lines, n = [], 0
    for start, end in pairwise(cuts):
        token = text[start:end]
        words = rng.choice([[token], [token], list(token), rng.choices("abA", k=2)])
        if len(words) > 1:
            lines.append(f"{n + 1}-{n + len(words)}\t{token}" + "\t_" * 8)
        for word in words:
            head, n = rng.randint(min(n, 1), n), n + 1
            tags = rng.choice("ab_"), rng.choice("XY"), rng.choice("P_")
            features = rng.choice(["_", "Typo=Yes", "Case=Nom", "Case=Nom|Typo=Yes"])
            relation = rng.choice(["obl", "obl:tmod", "obj"])
            lines.append("\t".join([str(n), word, *tags, features, str(head), relation, "_", "_"]))
        if rng.random() < 0.2 or end == len(text):
            lines.append("")
            n = 0
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", range(20))
def test_scores_equal_the_official_ones(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices("abA", k=400))
    files = random_analysis(text, rng), random_analysis(text, rng)
    official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(f), "", {}) for f in files))
    ours = score(*(read_documents(file.split("\n"), "") for file in files))
    assert ours == pytest.approx({metric: 100 * official[metric].f1 for metric in METRICS})


def test_gold_scores_full_marks():
    assert score(read_conllu(TINY), read_conllu(TINY)) == dict.fromkeys(METRICS, 100)


def test_different_texts_are_refused():
    with pytest.raises(DataError, match="gold has 'cat' where the system has 'dog'"):
        score([Document.from_words([["a", "cat"]])], [Document.from_words([["a", "dog"]])])


class Idle:
    """A pipeline with no steps but cutting text at white space."""

    def pipe(self, inputs):
        return (Document.from_words([x.split()]) if isinstance(x, str) else x for x in inputs)


def test_no_gold_annotation_reaches_the_pipeline():
    scores = evaluate(Idle(), TINY, gold_words=True)
    assert scores["Tokens"] == scores["Sentences"] == scores["Words"] == 100
    assert scores["UPOS"] == scores["XPOS"] == scores["Lemmas"] == scores["UAS"] == 0
    assert 50 < evaluate(Idle(), TINY)["Tokens"] < 90
