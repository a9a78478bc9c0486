"""What a lemmatizer should learn from a treebank: which lemma a word has under a tag."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from nlptools.core.document import Document
from nlptools.lang.language import language
from nlptools.preprocessing.lemmatization.spelling import LONGEST_WORD

Tag = tuple[str | None, str | None, str | None]  # UPOS, XPOS and features
Row = tuple[str, str, Tag]  # a word, its lemma and its tag
Lexicon = dict[Tag, dict[str, str]]  # the words under each tag, commonest first, with their lemmas

GOLD_WEIGHT = 1_000_000
BASE_TAG = 0.3  # under a tag with fewer inflected words than this, a word is its own lemma
ENOUGH_GOLD = 300  # words under a tag, to learn its inflection from
USUAL_TYPO = 3  # seen this often, a misspelling is a way to write the word: nt, teh


def count_rows(
    gold: Iterable[Document], silver: Iterable[Document], language_code: str
) -> Counter[Row]:
    """Weights for the rows worth learning. Each source only speaks where better ones are silent:
    gold data, the language's irregular forms, silver data."""
    gold_rows = _count(gold)
    slips = _slips(gold_rows)
    rows: Counter[Row] = Counter()
    for (word, lemma, tag), count in gold_rows.items():
        if (word.lower(), lemma) not in slips:
            rows[word, lemma, tag] = GOLD_WEIGHT * count
    guessed = _plausible(_count(silver), gold_rows)
    tags = {tag[:2] for _, _, tag in [*rows, *guessed]}
    listed = {row: GOLD_WEIGHT for row in _irregular_forms(language_code) if row[2][:2] in tags}
    for source in listed, guessed:
        settled = {(word, tag[:2]) for word, _, tag in rows}
        for (word, lemma, (upos, xpos, _)), count in source.items():
            if (word, (upos, xpos)) not in settled and (word.lower(), lemma) not in slips:
                rows[word, lemma, (upos, xpos, None)] += count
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


def irregular_words(rows: Counter[Row]) -> set[tuple[str, str]]:
    """Misspellings and abbreviations with their lemmas, which say nothing about other words."""
    marks = {"Typo=Yes", "Abbr=Yes", "Style=Expr"}
    return {
        (word, lemma)
        for word, lemma, tag in rows
        if tag[2] and word.lower() != lemma.lower() and not marks.isdisjoint(_features(tag))
    }


def _count(docs: Iterable[Document]) -> Counter[Row]:
    counts: Counter[tuple[str, ...]] = Counter()
    for doc in docs:
        columns = map(doc.column, ("norm", "lemma", "upos", "xpos", "feats"))
        counts.update(zip(*columns, strict=True))
    return Counter(
        {
            (word, lemma, (upos, xpos, feats)): count
            for (word, lemma, upos, xpos, feats), count in counts.items()
            if lemma and lemma != "_" and max(len(word), len(lemma)) <= LONGEST_WORD
        }
    )


def _irregular_forms(language_code: str) -> Iterator[Row]:
    for line in language(language_code).word_list("irregular_forms"):
        lemma, upos, *forms = line.split()
        for form in forms:
            word, xpos = form.split("/")
            yield word, lemma, (upos, xpos, None)


def _is_typo(tag: Tag) -> bool:
    return "Typo=Yes" in _features(tag)


def _features(tag: Tag) -> list[str]:
    return (tag[2] or "").split("|")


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
    usual = {
        (word, lemma)
        for (word, lemma, upos), count in typos.items()
        if count >= USUAL_TYPO and (word, upos) not in lemmas
    }
    return {(word, lemma) for word, lemma, _ in typos} - right - usual


def _plausible(silver: Counter[Row], gold: Counter[Row]) -> Counter[Row]:
    """A model's lemmas, less its likely mistakes. Under a tag that gold data has, that leaves
    base forms, and words whose lemma is one if the gold data is too small to teach the rules."""
    gold_sizes = Counter(_finest(tag) for _, _, tag in gold)
    inflected = _shares(gold, lambda word, lemma: word.lower() != lemma.lower())
    capital = _shares(silver, lambda word, lemma: lemma[0].isupper())
    base_tags = {tag for tag, share in inflected.items() if share < BASE_TAG}
    base_forms = Counter({(lemma, tag[0]): GOLD_WEIGHT for _, lemma, tag in gold})
    for (word, lemma, tag), count in silver.items():
        if word == lemma and _finest(tag) in base_tags:
            base_forms[lemma, tag[0]] += count
    rows: Counter[Row] = Counter()
    for (word, lemma, tag), count in silver.items():
        finest = _finest(tag)
        if word[0].isupper() != lemma[0].isupper() != (capital[finest] > 0.5):
            # The noun Liebe does not come from lieb, and its dictionary form is at hand.
            if tag[0] == "NOUN" and {"Case=Nom", "Number=Sing"} <= set(_features(tag)):
                rows[word, word, tag] += count
        elif finest not in gold_sizes:
            rows[word, lemma, tag] += count
        elif base_forms[lemma, tag[0]] >= max(2, count / 10) and not _is_typo(tag):
            is_base = word.lower() == lemma.lower()
            if is_base == (finest in base_tags) and (is_base or gold_sizes[finest] < ENOUGH_GOLD):
                rows[word, lemma, tag] += count
    return rows


def _finest(tag: Tag) -> Tag:
    return (None, tag[1], None) if tag[1] else (tag[0], None, None)


def _shares(rows: Counter[Row], test: Callable[[str, str], bool]) -> dict[Tag, float]:
    """For each XPOS (else UPOS), the share of its words and lemmas that pass a test."""
    results = defaultdict(list)
    for word, lemma, tag in rows:
        results[_finest(tag)].append(test(word, lemma))
    return {tag: sum(passed) / len(passed) for tag, passed in results.items()}


def _commonest(rows: Counter[Row]) -> Lexicon:
    lexicon: Lexicon = {}
    for (word, lemma, tag), _ in rows.most_common():
        lexicon.setdefault(tag, {}).setdefault(word, lemma)
    return lexicon
