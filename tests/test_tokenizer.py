"""The shipped tokenizers. In the expectations, | separates sentences or words."""

import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from nlptools.core.document import Document
from nlptools.preprocessing.tokenization.scanner import MAX_SENTENCE_WORDS


@pytest.fixture(scope="module")
def tokenizers(english, german):
    return {"en": english.model.component("tokenizer"), "de": german.model.component("tokenizer")}


@pytest.fixture(scope="module")
def tokenize(tokenizers):
    def run(text, lang="en", **options):
        doc = Document(text)
        tokenizers[lang].kernel(**options)([doc])
        return doc

    return run


def sentences(doc):
    return [sentence.text for sentence in doc.sentences]


def layout(doc):
    return [[(word.text, word.start, word.end) for word in sentence] for sentence in doc.sentences]


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", "Pack some fruit, e.g. two pears, for the trip. |It takes all day."),
        ("en", "Take tram no. 7 to the zoo. |No. |I will walk."),
        ("en", "She moved to the U.K. |Her brother joined the U.S. Navy."),
        ("en", "Dr. Brown met Mrs. J. K. Jones on Jan. 3. |They spoke."),
        ("en", "We chose plan B. |Nobody liked it."),
        ("en", "The Earth orbits the Sun. |Mars does too."),
        ("en", 'He shouted "Run!" and left. |“Why?” she asked. |“Because.” |Nobody moved.'),
        ("en", "The shop closed in 2004. |Rents had doubled -- or worse. |Few stayed."),
        ("en", "We saw Eyes Wide Shut and The Lord of the Rings on the Upper East Side."),
        ("en", "A line that is\nwrapped stays whole.\n|This one follows it."),
        ("en", "A heading\r\n \r\n|and a paragraph\u2029|and another"),
        ("de", "Am 9. Mai kam Dr. Kern z. B. mit ca. 20 Leuten. |Er wurde 80. |Danach ging er."),
        ("de", "Der 1. FC Köln spielt in der 2. Liga. |Er belegte Platz 3. |Meier traf."),
        ("de", "»Das Boot ist fort.« |Keiner sprach. |„Komm!“, rief sie."),
        ("de", "Er wohnt in der Gartenstr. 5 in Bonn. |Friedrich II. war König."),
        ("de", "Siehe Art. 3 des Vertrags. |Das ist seine Art. |Gut so."),
    ],
)
def test_sentences(tokenize, lang, marked):
    doc = tokenize(marked.replace("|", ""), lang)
    assert sentences(doc) == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", "Its shell lets the well shed water|."),
        ("en", "Zorblax|’s friends should|n't|'ve come|, and I CA|N'T"),
        ("en", "Users can copy|/|paste a 30|-|day plan from 10/31/2021 for $|1,000.50|."),
        ("en", 'It said "|open|" and “|shut|”|—|twice|...|or more'),
        ("en", "See [|this|]|(|https://example.org/a_(b)?c=1|)|, or www.example.org/x|."),
        ("en", "Write to <|a.b+c@mail.example.org|>|, @someone or #topic|!"),
        ("en", "Done|👨🏿‍🍳|🇩🇪|🇫🇷|❤️ 1️⃣"),
        ("en", "We met at the cafe\u0301|. A hy\u00adphen"),
        ("de", "Dort stand „|Kein Zutritt|“ seit dem 3. Tag|, so geht|'s|."),
    ],
)
def test_words(tokenize, lang, marked):
    doc = tokenize(marked.replace("|", ""), lang)
    assert doc.column("text") == marked.replace("|", " ").split()


def test_english_contraction_is_one_token_of_two_spans(tokenize):
    words = [(w.text, w.start, w.end, w.multiword) for w in tokenize("I don’t")]
    assert words == [("I", 0, 1, None), ("do", 2, 4, "don’t"), ("n’t", 4, 7, "don’t")]


@pytest.mark.parametrize(
    ("token", "words"),
    [("im", "in dem"), ("Zur", "Zu der"), ("VOM", "VON DEM"), ("fu\u0308rs", "für das")],
)
def test_german_contraction_shares_its_span_and_keeps_its_case(tokenize, token, words):
    doc = tokenize(f"{token} Haus", "de")
    expected = [(word, 0, len(token), token) for word in words.split()]
    assert [(w.text, w.start, w.end, w.multiword) for w in doc[:2]] == expected


def test_decomposed_word_has_the_composed_norm(tokenize):
    assert tokenize(unicodedata.normalize("NFD", "Tür."), "de").column("norm") == ["Tür", "."]


@pytest.mark.parametrize("text", ["", "  ", "\n", "\ufeff", "\0\x1b\u200b\u00a0\r\n"])
def test_blank_text_has_no_sentences(tokenize, text):
    assert sentences(tokenize(text)) == []


def test_control_characters_separate_words(tokenize):
    assert tokenize("\ufeffone\0two\u00a0three\r\n").column("text") == ["one", "two", "three"]


def test_own_abbreviations(tokenize):
    text = "Ask Brgdr. Stone about it. Ask the brgdr. He knows."
    assert len(sentences(tokenize(text))) == 4
    assert sentences(tokenize(text, abbreviations=["brgdr"])) == [
        "Ask Brgdr. Stone about it.",
        "Ask the brgdr.",
        "He knows.",
    ]


def test_own_protected_words(tokenize):
    doc = tokenize("(Wham!) sells well-known McCoy's", protected_words=["Wham!", "McCoy's"])
    assert doc.column("text") == ["(", "Wham!", ")", "sells", "well", "-", "known", "McCoy's"]
    assert tokenize("IM Haus", "de", protected_words=["IM"]).column("text") == ["IM", "Haus"]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"abbreviations": "etc."}, TypeError, "one string"),
        ({"protected_words": [3]}, TypeError, "holds 3"),
        ({"abbreviations": [" "]}, ValueError, "1 to 100 characters"),
        ({"protected_words": ["New York"]}, ValueError, "white space"),
    ],
)
def test_bad_options(tokenize, options, error, message):
    with pytest.raises(error, match=message):
        tokenize("text", **options)


def test_document_with_words_is_refused(tokenizers):
    with pytest.raises(ValueError, match="no words yet"):
        tokenizers["en"].kernel()([Document.from_words([["a"]])])


def check_invariants(doc):
    covered, previous = set(), (0, 0)
    for word in doc:
        span = word.start, word.end
        assert word.text.split() == [word.text]
        assert word.start >= previous[1] or (word.multiword and span == previous)
        assert doc.text[word.start : word.end] in (word.text, word.multiword)
        covered.update(range(*span))
        previous = span
    for i in set(range(len(doc.text))) - covered:
        assert unicodedata.category(doc.text[i]) in ("Zs", "Zl", "Zp", "Cc", "Cf")
    assert all(0 < len(sentence) <= MAX_SENTENCE_WORDS for sentence in doc.sentences)


def random_texts(count):
    parts = [*".,!?'’\"„“»()-/@#:_  \n\0\ufeff\u00ad\u0301\u200d\ud800😀🇩。語", "\n\n", " ", " "]
    parts += ["im", "Zum", "n't", "'s", "The", "a", "I", "3", "Dr", "no", "http://", "www", ".com"]
    chooser = random.Random(0)
    return ["".join(chooser.choices(parts, k=chooser.randrange(25))) for _ in range(count)]


@pytest.mark.parametrize("lang", ["en", "de"])
def test_any_text_is_covered_by_ordered_words(tokenizers, lang):
    docs = [Document(text) for text in random_texts(3000)]
    tokenizers[lang].kernel()(docs)
    for doc in docs:
        check_invariants(doc)


LONG_TEXTS = {
    "numbers": ".".join(map(str, range(5000))),
    "emoji": "http://example.org/" + "😀" * 20_000,
    "letter": "a" * 300_000,
    "colons": "k:" * 20_000,
    "bracket": "<a (" + " 12" * 3000,
    "addresses": "a@www.a)" * 5000,
    "clitics": "it" + "'s" * 5000,
    "contractions": "so " + "im " * 3000,
    "no punctuation": "word " * 20_000,
}


@pytest.mark.parametrize("lang", ["en", "de"])
@pytest.mark.parametrize("name", LONG_TEXTS)
def test_long_odd_text(tokenize, name, lang):
    check_invariants(tokenize(LONG_TEXTS[name], lang))


def test_sentence_limit_never_cuts_a_token(tokenize):
    doc = tokenize("so " * (MAX_SENTENCE_WORDS - 1) + "im haus", "de")
    assert [len(sentence) for sentence in doc.sentences] == [MAX_SENTENCE_WORDS - 1, 3]


def test_cache_and_threads_change_nothing(tokenizers, tokenize):
    texts = random_texts(300)

    def run(_):
        docs = [Document(text) for text in texts * 2]
        tokenizers["en"].kernel()(docs)
        return [layout(doc) for doc in docs]

    expected = [layout(tokenize(text)) for text in texts] * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, range(4))) == [expected] * 4
