import json
import random
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import nlptools
from nlptools.cli.main import main
from nlptools.engine.batch import Batch
from nlptools.engine.kernel import run_kernels
from nlptools.entities.context import ENTITY_FIELDS, Context
from nlptools.entities.name_counts import NameCounts
from nlptools.entities.names import MOSTLY_NAME, NameList
from nlptools.entities.recognizer import Recognizer
from nlptools.entity_training import evaluate_entities, train_entities

FRAMES = [
    "Yesterday PER moved to LOC .",
    "We met PER near LOC again .",
    "The LOCderiv food is good .",
]


def sentences(count, seed):
    """Made-up names, which only their context gives away, as (word, tag) pairs."""
    chance = random.Random(seed)
    for _ in range(count):
        pairs = []
        for word in chance.choice(FRAMES).split():
            if word[:3] in ("PER", "LOC"):
                for place in "BI" if word == "PER" else "B":
                    name = "".join(chance.choices("abeiklmnorstu", k=6)).title()
                    pairs.append((name, f"{place}-{word}"))
            else:
                pairs.append((word, "O"))
        yield pairs


def write_bio(path, count, seed):
    blocks = (
        "".join(f"{word}\t{tag}\n" for word, tag in pairs) for pairs in sentences(count, seed)
    )
    path.write_text("\n".join(blocks))
    return path


@pytest.fixture(scope="module")
def base():
    return nlptools.train(Path(__file__).parent / "data/tiny_en.conllu", pipeline=["pos"])


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("entities")
    return write_bio(folder / "train.bio", 200, 0), write_bio(folder / "dev.bio", 40, 1)


@pytest.fixture(scope="module")
def nlp(base, files):
    return train_entities(*files, base=base)


def test_unseen_names_are_found_with_label_offsets_and_confidence(nlp):
    assert nlp.dev_scores["F1"] > 95
    doc = nlp(words=[["We", "met", "Ann", "Lee", "near", "Rome", "again", "."]])
    assert [(e.start, e.end, e.label) for e in doc.ents] == [(7, 14, "PER"), (20, 24, "LOC")]
    assert all(0.5 < entity.confidence <= 1 for entity in doc.ents)
    [entity] = nlp(words=[["The", "Roman", "food", "is", "good", "."]]).ents
    assert (entity.text, entity.label, entity.subtype) == ("Roman", "LOC", "deriv")
    assert nlp("").ents == []


def test_scores_count_exact_spans(nlp, tmp_path):
    tags = ["O", "O", "B-PER", "B-PER", "O", "B-LOC", "O", "O"]
    rows = zip(["We", "met", "Ann", "Lee", "near", "Rome", "again", "."], tags, strict=True)
    (tmp_path / "gold").write_text("\n".join(map(" ".join, rows)))
    expected = {"Precision": 50, "Recall": 100 / 3, "F1": 40, "F1 LOC": 100, "F1 PER": 0}
    assert evaluate_entities(nlp, tmp_path / "gold") == pytest.approx(expected)


def test_tags_are_well_formed_whatever_the_weights(nlp):
    config, arrays = nlp.model.component("recognizer").to_parts()
    weights = arrays["crf.weights"]
    arrays["crf.weights"] = np.random.default_rng(0).integers(-99, 99, len(weights), np.int8)
    arrays["crf.transitions"] = np.zeros_like(arrays["crf.transitions"])
    arrays["crf.shortcuts"] = arrays["crf.shortcuts"][:0]
    docs = [nlptools.Document.from_words([[w for w, _ in pairs]]) for pairs in sentences(200, 2)]
    run_kernels([Recognizer.from_parts(config, arrays).kernel()], docs, Batch(None))
    pairs = [pair for doc in docs for pair in pairwise(["O", *doc.column("entity")])]
    inside = [(before, tag) for before, tag in pairs if tag.startswith("I-")]
    assert inside
    assert all(before[2:] == tag[2:] for before, tag in inside)


def test_words_that_share_a_span_stay_together(nlp, tmp_path):
    words = ["We", "met", "Ann", "Lee", "near", "Rome", "again", "."]
    rows = [f"{i}\t{word}" + "\t_" * 8 for i, word in enumerate(words, 1)]
    rows.insert(3, "4-5\tLnr" + "\t_" * 8)
    (tmp_path / "a.conllu").write_text("\n".join(rows) + "\n\n")
    [doc] = nlp.pipe(nlptools.read_conllu(tmp_path / "a.conllu"))
    assert doc.column("entity")[2:5] == ["B-PER", "I-PER", "I-PER"]
    assert doc.ents[0].text == "Ann Lnr"


def test_batching_saving_and_training_again_change_nothing(nlp, base, files, tmp_path):
    texts = [" ".join(word for word, _ in pairs) for pairs in sentences(700, 3)]
    nlp.save(tmp_path / "model")

    def found(docs):
        return [[(e.start, e.end, e.label, e.confidence) for e in doc.ents] for doc in docs]

    expected = found(map(nlp, texts))
    assert found(nlptools.load(tmp_path / "model").pipe(texts, threads=2)) == expected
    assert found(train_entities(files[0], base=base).pipe(texts)) == expected


def test_parts_that_do_not_fit_are_refused(nlp):
    config, arrays = nlp.model.component("recognizer").to_parts()
    for types in (["PER"], ["PER", "PER", "LOC"]):
        with pytest.raises(ValueError, match="types"):
            Recognizer.from_parts(config | {"types": types}, arrays)
    with pytest.raises(ValueError, match="name list"):
        Recognizer.from_parts(config, arrays | {"names.keys": arrays["names.keys"][1:]})


def test_the_name_list_knows_stems_and_phrases_but_not_its_held_out_fold():
    words = ["New", "York", "Rome", "New", "Yorkers", "new", "York"]
    batch = Batch(None).load([nlptools.Document.from_words([words])])

    def field(name, names):
        return Context(names).load(batch).items.rows[ENTITY_FIELDS.index(name)]

    folds = np.array([0, 0, 1, 1, 1, 1, 1])
    counts = NameCounts(field("key", NameList()), [(0, 2, 0), (2, 3, 0)], folds)
    assert np.flatnonzero(field("phrase", counts.name_list())).tolist() == [0, 1]
    assert np.flatnonzero(field("stem_name", counts.name_list())).tolist() == [4]
    assert field("name", counts.name_list())[2] & MOSTLY_NAME
    assert not field("name", counts.name_list(without_fold=1))[2]


def test_spans_and_conllu_teach_too(nlp, base, tmp_path):
    docs = [nlp(words=[[word for word, _ in pairs]]) for pairs in sentences(150, 4)]
    nlptools.write_conllu(docs[:100], tmp_path / "silver.conllu")
    records = [
        {
            "text": doc.text,
            "ents": [[e.start, e.end, e.label + (e.subtype or "")] for e in doc.ents],
        }
        for doc in docs[100:]
    ]
    (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, records)))
    taught = train_entities(tmp_path / "gold.jsonl", base=base, silver=tmp_path / "silver.conllu")
    assert evaluate_entities(taught, write_bio(tmp_path / "dev", 40, 5))["F1"] > 90


def test_data_without_entities_is_refused(base, tmp_path):
    (tmp_path / "empty.bio").write_text("Hello\tO\n")
    with pytest.raises(nlptools.DataError, match=r"empty\.bio has no entities"):
        train_entities(tmp_path / "empty.bio", base=base)


def test_command_line(base, files, tmp_path):
    base.save(tmp_path / "base")
    train, dev, out = str(files[0]), str(files[1]), str(tmp_path / "out")
    options = ["--train", train, "--dev", dev, "--base", str(tmp_path / "base"), "--out", out]
    trained = CliRunner().invoke(main, ["ner", "train", *options])
    scored = CliRunner().invoke(main, ["ner", "evaluate", dev, "--model", out])
    assert trained.exit_code == scored.exit_code == 0
    assert scored.stdout == trained.stdout
    assert "F1 LOCderiv" in scored.stdout


def test_an_empty_list_of_spans_does_not_hide_a_full_one(english, tmp_path):
    path = tmp_path / "spans.jsonl"
    path.write_text('{"text": "Ann sings.", "entities": [], "label": [[0, 3, "PER"]]}\n')
    assert nlptools.evaluate_entities(english, path)["Recall"] == 100
