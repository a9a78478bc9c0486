"""What a lemmatizer should learn from a treebank: which lemma a word has under a tag."""

from collections import Counter
from collections.abc import Iterable

from nlptools.core.document import Document
from nlptools.preprocessing.lemmatization.spelling import LONGEST_WORD

Tag = tuple[str | None, str | None, str | None]  # UPOS, XPOS and features
Row = tuple[str, str, Tag]  # a word, its lemma and its tag
Lexicon = dict[Tag, dict[str, str]]  # the words under each tag, commonest first, with their lemmas

GOLD_WEIGHT = 1_000_000
USUAL_TYPO = 3  # seen this often, a misspelling is a way to write the word: nt, teh


def count_rows(gold: Iterable[Document], silver: Iterable[Document]) -> Counter[Row]:
    """Weights for the rows worth learning. Silver data only speaks where gold data is silent."""
    gold_rows, silver_rows = _count(gold), _count(silver)
    slips = _slips(gold_rows)
    rows = Counter({row: GOLD_WEIGHT * count for row, count in gold_rows.items()
                    if (row[0].lower(), row[1]) not in slips})
    settled = {(word, tag[:2]) for word, _, tag in rows}
    for (word, lemma, tag), count in silver_rows.items():
        if (word, tag[:2]) not in settled and not _is_typo(tag) and (word.lower(), lemma) not in slips:
            rows[word, lemma, tag] = count
    return rows


def lexicons(rows: Counter[Row]) -> list[Lexicon]:
    """The commonest lemmas by UPOS or XPOS alone, by both, and by both with the features."""
    alone: Counter[Row] = Counter()
    both: Counter[Row] = Counter()
    full: Counter[Row] = Counter()
    for (word, lemma, (upos, xpos, feats)), count in rows.items():
        if upos or not xpos:
            alone[word, lemma, (upos, None, None)] += count
        if xpos:
            alone[word, lemma, (None, xpos, None)] += count
        if upos and xpos:
            both[word, lemma, (upos, xpos, None)] += count
        if feats:
            full[word, lemma, (upos, xpos, feats)] += count
    return [_commonest(level) for level in (alone, both, full)]


def _count(docs: Iterable[Document]) -> Counter[Row]:
    counts: Counter[tuple[str, ...]] = Counter()
    for doc in docs:
        columns = map(doc.column, ("norm", "lemma", "upos", "xpos", "feats"))
        counts.update(zip(*columns, strict=True))
    return Counter({
        (word, lemma, (upos, xpos, feats)): count
        for (word, lemma, upos, xpos, feats), count in counts.items()
        if lemma and lemma != "_" and max(len(word), len(lemma)) <= LONGEST_WORD
    })


def _is_typo(tag: Tag) -> bool:
    return "Typo=Yes" in (tag[2] or "")


def _slips(rows: Counter[Row]) -> set[tuple[str, str]]:
    """Words with the lemma of another that their writer meant: loose for lose."""
    typos: Counter[tuple[str, str, str | None]] = Counter()
    right, lemmas = set(), set()
    for (word, lemma, tag), count in rows.items():
        if _is_typo(tag):
            typos[word.lower(), lemma, tag[0]] += count
        else:
            right.add((word.lower(), lemma))
            lemmas.add((lemma.lower(), tag[0]))
    usual = {(word, lemma) for (word, lemma, upos), count in typos.items()
             if count >= USUAL_TYPO and (word, upos) not in lemmas}
    return {(word, lemma) for word, lemma, _ in typos} - right - usual


def _commonest(rows: Counter[Row]) -> Lexicon:
    lexicon: Lexicon = {}
    for (word, lemma, tag), _ in rows.most_common():
        lexicon.setdefault(tag, {}).setdefault(word, lemma)
    return lexicon
