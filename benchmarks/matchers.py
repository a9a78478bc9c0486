"""Time the matchers against spaCy's, on the same annotated words.

usage: python benchmarks/matchers.py [DATA_FOLDER [SENTENCES_A_DOCUMENT]]
"""

import random
import sys
import time
from pathlib import Path

import spacy

from nlptools import matching
from nlptools.core.document import Document
from nlptools.exchange import to_spacy
from nlptools.formats.conllu import read_conllu
from nlptools.parsing.noun_chunks import chunk_ranges

COLUMNS = ("lemma", "upos", "xpos", "deprel")
TOKEN_PATTERNS = [
    [{"POS": "DET", "OP": "?"}, {"POS": "ADJ", "OP": "+"}, {"POS": "NOUN"}],
    [{"LEMMA": {"IN": ["like", "love", "hate"]}}, {"POS": "DET", "OP": "?"}, {"POS": "NOUN"}],
    [{"LOWER": "thank"}, {"LOWER": "you"}, {"IS_PUNCT": True, "OP": "!"}],
    [{"TEXT": {"REGEX": r"^\d+$"}}, {"POS": "ADJ", "OP": "*"}, {"TAG": "NNS"}],
]
TREE_PATTERN = [
    {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"POS": "VERB"}},
    {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "subject", "RIGHT_ATTRS": {"DEP": "nsubj"}},
    {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "object", "RIGHT_ATTRS": {"DEP": "obj"}},
]


def documents(path: Path, size: int) -> list[Document]:
    """The treebank in documents of `size` sentences."""
    sentences = [sentence for doc in read_conllu(path) for sentence in doc.sentences]
    docs = []
    for at in range(0, len(sentences), size):
        group = sentences[at : at + size]
        words = [word for sentence in group for word in sentence]
        columns = {name: [getattr(word, name) for word in words] for name in COLUMNS}
        columns["head"] = [i + word.head.i - word.i for i, word in enumerate(words)]
        docs.append(Document.from_words([[w.text for w in s] for s in group], **columns))
    return docs


def measure(search, docs) -> tuple[float, int]:
    """Nanoseconds of CPU time a word in the best of five passes, and the number of matches."""
    times = []
    for _ in range(5):
        start = time.process_time()
        count = sum(len(search(doc)) for doc in docs)
        times.append(time.process_time() - start)
    return 1e9 * min(times) / sum(map(len, docs)), count


def main(data: str = "../shared/data", n_sentences: str = "20") -> None:
    treebank = Path(data) / "ud/en_ewt/train.conllu.xz"
    docs = documents(treebank, int(n_sentences))
    vocab = spacy.blank("en").vocab
    spacy_docs = [to_spacy(doc, vocab) for doc in docs]

    def compare(name, ours, theirs):
        (our_time, count), (their_time, expected) = measure(ours, docs), measure(theirs, spacy_docs)
        assert count == expected, f"{name}: {count} matches, but spaCy finds {expected}"
        ratio = their_time / our_time
        print(f"| {name} | {count:,} | {our_time:.0f} | {their_time:.0f} | {ratio:.1f} |")

    print("| Matcher | Matches | ns a word | spaCy | Times as fast |\n|---|---|---|---|---|")
    # Like a list of names: phrases of two to four of the text's words, few of which occur.
    rng = random.Random(0)
    types = sorted({text for doc in docs for text in doc.column("text")})
    present = [doc[3:6] for doc in rng.sample([doc for doc in docs if len(doc) > 5], 100)]
    phrases = [[word.text for word in span] for span in present]
    phrases += [rng.choices(types, k=rng.randint(2, 4)) for _ in range(99_900)]
    for attr, size in [("text", 100), ("text", 100_000), ("lower", 100), ("lower", 100_000)]:
        ours, theirs = matching.PhraseMatcher(attr=attr), spacy.matcher.PhraseMatcher(vocab, attr)
        ours.add("X", phrases[:size])
        theirs.add("X", [spacy.tokens.Doc(vocab, words) for words in phrases[:size]])
        compare(f"`PhraseMatcher`, {attr}, {size:,} phrases", ours, theirs)

    ours, theirs = matching.Matcher(), spacy.matcher.Matcher(vocab)
    for matcher in ours, theirs:
        for number, pattern in enumerate(TOKEN_PATTERNS):
            matcher.add(f"pattern {number}", [pattern])
    compare("`Matcher`, 4 patterns", ours, theirs)

    ours, theirs = matching.DependencyMatcher(), spacy.matcher.DependencyMatcher(vocab)
    for matcher in ours, theirs:
        matcher.add("X", [TREE_PATTERN])
    compare("`DependencyMatcher`, subject, verb, object", ours, theirs)
    chunk_time, _ = measure(chunk_ranges, list(read_conllu(treebank)))
    print(f"\nNoun chunks: {chunk_time:.0f} ns a word")


if __name__ == "__main__":
    main(*sys.argv[1:])
