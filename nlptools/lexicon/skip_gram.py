"""Skip-gram word vectors (Mikolov et al. 2013), trained by gensim."""

from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from tqdm import tqdm

from nlptools.core.extras import require
from nlptools.core.vectors import Vector
from nlptools.lexicon.corpus import Corpus
from nlptools.lexicon.pmi import pmi_vectors

WINDOW = 2  # a narrow window finds words that can stand in for each other, not words of one topic
SAMPLE = 3e-4  # words with a greater share of the text are skipped at times
NEGATIVES = 3
START_LENGTH = 2.5  # about that of a trained vector
FIRST_RATE, LAST_RATE = 0.04, 0.0001


def skip_gram_vectors(
    corpus: Corpus, dimensions: int, passes: int, seed: int, progress: bool = False
) -> Vector:
    """A row for each word of the corpus."""
    names = [str(number) for number in range(len(corpus.words))]  # words may hold spaces
    # Several workers would race, and no run could be repeated.
    model = require("gensim.models", extra="vectors").Word2Vec(
        sg=1,
        vector_size=dimensions,
        window=WINDOW,
        sample=SAMPLE,
        negative=NEGATIVES,
        min_count=1,
        workers=1,
        seed=seed,
    )
    model.build_vocab_from_freq(dict(zip(names, corpus.counts.tolist(), strict=True)))
    rows = [model.wv.key_to_index[name] for name in names]
    model.wv.vectors[rows] = START_LENGTH * pmi_vectors(corpus, dimensions, seed)
    rates = list(pairwise(np.linspace(FIRST_RATE, LAST_RATE, passes + 1)))
    with TemporaryDirectory() as folder:
        path = Path(folder) / "sentences.txt"
        _write_shuffled(corpus, path, seed)
        for start, end in tqdm(rates, "vectors", disable=not progress):
            model.alpha, model.min_alpha = start, end
            model.train(corpus_file=str(path), total_words=corpus.n_running_words, epochs=1)
    return model.wv.vectors[rows]


def _write_shuffled(corpus: Corpus, path: Path, seed: int) -> None:
    """A sentence a line, in random order, or the last file's usage would weigh the most."""
    names = np.array([str(number) for number in range(corpus.rare + 1)], object)
    bounds = np.flatnonzero(corpus.text == corpus.boundary).tolist()
    with path.open("w", encoding="ascii") as file:
        for i in np.random.default_rng(seed).permutation(len(bounds) - 1):
            file.write(" ".join(names[corpus.text[bounds[i] + 1 : bounds[i + 1]]].tolist()) + "\n")
