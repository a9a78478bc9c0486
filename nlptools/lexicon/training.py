"""Building a lexicon from tokenized text."""

from collections.abc import Iterable

import numpy as np
from tqdm import tqdm

from nlptools.core.document import Document
from nlptools.core.extras import require
from nlptools.lexicon.brown import brown_clusters
from nlptools.lexicon.corpus import read_corpus
from nlptools.lexicon.kmeans import fit_centres, nearest_centres
from nlptools.lexicon.lexicon import Lexicon
from nlptools.lexicon.refining import refined
from nlptools.lexicon.skip_gram import skip_gram_vectors
from nlptools.lexicon.word_list import WordList
from nlptools.lexicon.word_vectors import WordVectors, unit_length

VECTOR_CLASSES = (128, 1024)  # coarse and fine
MAX_CLUSTERS = 2000  # the hierarchy takes cubic time


def build_lexicon(
    docs: Iterable[Document],
    *,
    lang: str | None = None,
    min_count: int = 3,
    max_words: int = 240_000,
    max_vectors: int = 50_000,
    clusters: int = 512,
    dimensions: int = 80,
    passes: int = 4,
    seed: int = 0,
    progress: bool = False,
) -> Lexicon:
    """Learn about the `max_words` most frequent words that occur `min_count` times or more.

    All get a probability, a Brown cluster and vector classes. The first `max_vectors` keep their
    vectors, which take `passes` over the text to train. `lang` names the stemmer that says which
    words are forms of each other.
    """
    if min(min_count, dimensions, passes) < 1 or min(max_words, max_vectors) < 2:
        raise ValueError(
            "min_count, dimensions and passes must be at least 1, max_words and max_vectors 2"
        )
    if not 2 <= clusters <= MAX_CLUSTERS:
        raise ValueError(f"clusters must be from 2 to {MAX_CLUSTERS}, not {clusters}")
    require("gensim", extra="vectors")  # fail before the long work, not after it

    docs = tqdm(docs, "reading", unit=" documents", disable=not progress, mininterval=1)
    corpus = read_corpus(docs, min_count, max_words)
    word_clusters, paths = brown_clusters(corpus, clusters, progress)

    vectors = unit_length(skip_gram_vectors(corpus, dimensions, passes, seed, progress))
    # Skip-gram vectors share one direction, which says nothing about any word.
    vectors = unit_length(vectors - vectors[:max_vectors].mean(axis=0))
    kept = vectors[:max_vectors]  # those of rarer words are too noisy to place the centres
    classes = [nearest_centres(vectors, fit_centres(kept, n, seed)) for n in VECTOR_CLASSES]

    return Lexicon(
        WordList.of(corpus.words),
        np.log(corpus.counts / corpus.n_running_words).astype(np.float32),
        word_clusters,
        paths,
        np.column_stack(classes).astype(np.uint16),
        refined(WordVectors.quantized(WordList.of(corpus.words[:max_vectors]), kept), lang),
    )
