"""Trains on each treebank with the default settings, and scores its test file from raw text."""

import time

from accuracy import METRICS
from measuring import arguments, print_row

import nlptools


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("names", nargs="*", help="default: every treebank that has a train file")
    options = parser.parse_args()
    folders = [options.data / "ud" / name for name in options.names] or sorted(
        path.parent for path in options.data.glob("ud/*/train.conllu.xz")
    )
    print_row(["Treebank", "Words to learn from", "Seconds", *METRICS], header=True)
    for folder in folders:
        path = folder / "train.conllu.xz"
        path = path if path.exists() else folder / "dev.conllu.xz"
        start = time.process_time()
        nlp = nlptools.train(path)
        seconds = time.process_time() - start
        scores = nlptools.evaluate(nlp, folder / "test.conllu.xz")
        size = sum(map(len, nlptools.read_conllu(path)))
        print_row([folder.name, f"{size:,}", seconds, *(scores.get(name, "") for name in METRICS)])


if __name__ == "__main__":
    main()
