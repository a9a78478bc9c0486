"""How well the cosines of a lexicon's vectors rank word pairs as people do.

    python benchmarks/word_similarity.py preloaded/en wordsim353.tsv simlex999.tsv

Each line of a file holds two words and their score, with tabs between them.
"""

from pathlib import Path

import click
from scipy.stats import spearmanr

from nlptools.formats.files import read_lines
from nlptools.lexicon.lexicon import Lexicon


@click.command(help=__doc__)
@click.argument("folder")
@click.argument("files", nargs=-1, required=True)
def main(folder: str, files: tuple[str, ...]) -> None:
    lexicon = Lexicon.load(folder)
    print("| Set | Pairs with vectors | Spearman, those pairs | Spearman, all pairs |")
    print("|---|---|---|---|")
    for path in files:
        every, known = [], []
        for first, second, score in (line.split("\t") for line in read_lines(path) if line.strip()):
            a, b = lexicon[first], lexicon[second]
            every.append((float(score), a.similarity(b)))  # 0 if a word has no vector
            if a.vector.any() and b.vector.any():
                known.append(every[-1])
        scores = " | ".join(f"{spearmanr(pairs).statistic:.3f}" for pairs in (known, every))
        print(f"| {Path(path).stem} | {len(known)} of {len(every)} | {scores} |")


if __name__ == "__main__":
    main()
