"""TextCategorizer against scikit-learn: accuracy, calibration and speed on one core.

    python benchmarks/classification.py TRAIN [TEST]

The files are labelled texts in CSV, TSV or JSON Lines. Without TEST, rows 1, 6, 11, ... of TRAIN
are the test set.
"""

import argparse
import time
from importlib.util import find_spec

import numpy as np

from nlptools.classification.categorizer import TextCategorizer
from nlptools.formats.tables import TableReader

REPEATS = 5


def scikit_learn():
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    return make_pipeline(make_union(words, characters), LinearSVC())


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def calibration_error(confidence, right):
    """The mean gap between confidence and accuracy, over ten bins of confidence."""
    bins = np.minimum(10 * confidence, 9).astype(int)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(right)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("test", nargs="?")
    parser.add_argument("--encoding", default="utf-8-sig")
    arguments = parser.parse_args()
    reader = TableReader(encoding=arguments.encoding)
    texts, labels = reader.labelled_texts(arguments.train)
    if arguments.test:
        test_texts, test_labels = reader.labelled_texts(arguments.test)
    else:
        test_texts, test_labels = texts[::5], labels[::5]
        del texts[::5], labels[::5]

    models = {"nlptools": TextCategorizer()}
    if find_spec("sklearn"):
        models["scikit-learn"] = scikit_learn()
    else:
        print("scikit-learn is not installed, so there is nothing to compare with")
    training = {name: seconds(model.fit, texts, labels) for name, model in models.items()}
    # The models take turns, so that a busy machine slows both alike.
    rounds = [[seconds(m.predict, test_texts) for m in models.values()] for _ in range(REPEATS)]
    speeds = len(test_texts) / np.median(rounds, axis=0)
    for (name, model), speed in zip(models.items(), speeds, strict=True):
        right = np.array(model.predict(test_texts)) == np.array(test_labels)
        print(
            f"{name:<13} accuracy {100 * right.mean():.2f}   training {training[name]:.1f} s   "
            f"{speed:,.0f} texts/s"
        )
        if name == "nlptools":
            error = calibration_error(model.predict_proba(test_texts).max(axis=1), right)
            print(f"{'':<13} calibration error {100 * error:.1f} points")
    if len(speeds) > 1:
        print(f"prediction is {speeds[0] / speeds[1]:.1f} times as fast as scikit-learn's")


if __name__ == "__main__":
    main()
