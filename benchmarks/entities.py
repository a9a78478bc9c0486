"""Accuracy and speed of a model's entity recognizer: python benchmarks/entities.py de test.tsv"""

import sys
import time

import nlptools
from nlptools.engine.batch import Batch
from nlptools.engine.kernel import run_kernels
from nlptools.entity_training import evaluate_entities
from nlptools.formats.bio import read_bio

REPEATS = 10


def main(model: str, bio_path: str) -> None:
    nlp = nlptools.load(model, ["ner"])
    for title, gold_words in [("given words", True), ("own tokenizer", False)]:
        scores = evaluate_entities(nlp, bio_path, gold_words)
        print(title, *(f"{name} {scores[name]:.1f}" for name in ("Precision", "Recall", "F1")))

    docs = list(nlp.pipe(read_bio(bio_path)))
    kernel, batch = nlp.model.component("recognizer").kernel(), Batch(nlp.vocab)
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        run_kernels([kernel], docs, batch)
        seconds.append(time.process_time() - start)
    print(f"{1e9 * min(seconds) / sum(map(len, docs)):.0f} ns a word, with warm caches")


if __name__ == "__main__":
    main(*sys.argv[1:])
