"""Times each interface beside its fastest peer, in one run on one core.

Needs: pip install spacy blingfire sklearn-crfsuite, and spaCy's small models.
"""

import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import conllu
from measuring import arguments, cpu_seconds, first_words, print_row, use_one_core, varied_text
from peers import crfsuite_features, fit_crfsuite, spacy_model

import nlptools

Row = tuple[str, float, str, float]  # the work and our words a second; a peer and its words
TRIES = 3
PEAK = "; print([line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line][0])"


def consume(items: Iterable[Any]) -> None:
    deque(items, maxlen=0)


class Race:
    """Speeds count our words for both sides. A slow peer gets only the start of the text."""

    def __init__(self, lang: str, options: Any, scratch: Path) -> None:
        self.lang, self.data, self.scratch = lang, options.data, scratch
        self.spacy_model = spacy_model(lang, options.spacy)
        self.texts = varied_text(options.data / "raw" / lang, options.words)
        self.few = first_words(self.texts, options.words // 60)
        self.tokenizer = nlptools.load(lang, ["sentencize"])

    def speed(self, run: Callable[[list[str]], Iterable[Any]], texts: list[str]) -> float:
        consume(run(["Warm up."]))
        return self.count(texts) / cpu_seconds(lambda: consume(run(texts)), TRIES)

    def count(self, texts: list[str]) -> int:
        return sum(map(len, self.tokenizer.pipe(texts)))

    def ours(self, pipeline: list[str] | None = None, beam: int | None = None) -> float:
        """Each try has a new pipeline, whose caches are empty."""
        return self.speed(
            lambda texts: nlptools.load(self.lang, pipeline, beam).pipe(texts), self.texts
        )

    @cached_property
    def spacy(self) -> Any:
        import spacy

        return spacy.load(self.spacy_model)

    def everything(self) -> Iterator[Row]:
        yield "Everything, `pipe`", self.ours(), "spaCy", self.speed(self.spacy.pipe, self.few)

    def trees(self) -> Iterator[Row]:
        theirs = self.speed(partial(self.spacy.pipe, disable=["ner"]), self.few)
        for name, beam in [("Text to trees", None), ("Text to trees, `beam=1`", 1)]:
            yield name, self.ours(["lemmatization", "parse"], beam), "spaCy less entities", theirs

    def tags(self) -> Iterator[Row]:
        name = {"en": "ud/en_ewt/train.conllu.xz", "de": "silver/de-gsd_germeval.conllu.xz"}
        docs = nlptools.read_conllu(self.data / name[self.lang])
        crf = fit_crfsuite(list(islice((s for doc in docs for s in doc.sentences), 4000)), 25)
        docs = self.tokenizer.pipe(self.few * 4)
        given = [[word.text for word in sentence] for doc in docs for sentence in doc.sentences]
        seconds = cpu_seconds(
            lambda: [crf.predict_single(crfsuite_features(s)) for s in given], TRIES
        )
        yield "Text to tags", self.ours(["pos"]), "sklearn-crfsuite", sum(map(len, given)) / seconds

    def words(self) -> Iterator[Row]:
        from blingfire import text_to_words

        peers = {
            "BlingFire": self.speed(partial(map, text_to_words), self.texts),
            "spaCy's tokenizer": self.speed(self.spacy.tokenizer.pipe, self.texts),
        }
        fastest = max(peers, key=peers.__getitem__)
        yield "Words and sentences", self.ours(["sentencize"]), fastest, peers[fastest]

    def calls(self) -> Iterator[Row]:
        docs = self.tokenizer.pipe(self.texts)
        short = [s.text for doc in docs for s in doc.sentences if len(s) <= 20][:20_000]
        ours = self.speed(partial(map, partial(nlptools.process, lang=self.lang)), short)
        theirs = self.speed(partial(map, self.spacy), short[:300])
        yield "Everything, a call a short sentence", ours, "spaCy", theirs

    def attributes(self) -> Iterator[Row]:
        texts = first_words(self.few, 10_000)
        ours, theirs = list(nlptools.load(self.lang).pipe(texts)), list(self.spacy.pipe(texts))

        def read_ours() -> None:
            for doc in ours * 30:
                for word in doc:
                    _ = word.text, word.upos, word.lemma, word.head

        def read_theirs() -> None:
            for doc in theirs * 30:
                for word in doc:
                    _ = word.text, word.pos_, word.lemma_, word.head

        n = 30 * self.count(texts)
        yield (
            "Reading four attributes",
            n / cpu_seconds(read_ours),
            "spaCy",
            n / cpu_seconds(read_theirs),
        )

    def command(self) -> Iterator[Row]:
        """With the time to start. The file has a paragraph for each text."""
        source, n = self.scratch / "text.txt", self.count(self.texts)
        source.write_text("\n\n".join(self.texts), "utf-8")
        piped = self.ours()
        for form in ["conllu", "jsonl"]:
            command = [sys.executable, "-m", "nlptools", "annotate", source, "--lang", self.lang]
            command += ["--output-format", form, "-o", self.scratch / f"out.{form}"]
            seconds = cpu_seconds(partial(subprocess.run, command, check=True), TRIES)
            yield f"`nlptools annotate` to {form}", n / seconds, "our `pipe`", piped

    def reading(self) -> Iterator[Row]:
        path, texts = self.scratch / "read.conllu", first_words(self.texts, 200_000)
        nlptools.write_conllu(nlptools.load(self.lang).pipe(texts), path)
        ours = cpu_seconds(lambda: consume(nlptools.read_conllu(path)), TRIES)

        def read_theirs() -> None:
            with path.open(encoding="utf-8") as file:
                consume(conllu.parse_incr(file))

        theirs = cpu_seconds(read_theirs, TRIES)
        yield "Reading CoNLL-U", self.count(texts) / ours, "conllu", self.count(texts) / theirs

    def start(self) -> None:
        for name, script in [
            ("nlptools", f"import nlptools; nlptools.process('Hallo Peter.', lang={self.lang!r})"),
            ("spaCy", f"import spacy; spacy.load({self.spacy_model!r})('Hallo Peter.')"),
        ]:
            run = partial(subprocess.check_output, [sys.executable, "-c", script + PEAK])
            kilobytes, seconds = int(run()), cpu_seconds(run, TRIES)
            print(
                f"New process to first result, {name}: {seconds:.2f} s, {kilobytes / 1024:.0f} MB"
            )

    def steps(self) -> None:
        names, before = nlptools.load(self.lang).steps, 0.0
        for i, name in enumerate(names):
            nanoseconds = 1e9 / self.ours(names[: i + 1])
            print(f"{name}: {nanoseconds - before:.0f} ns a word")
            before = nanoseconds

    def training(self) -> None:
        if self.lang == "en":
            path = self.data / "ud/en_ewt/train.conllu.xz"
            sentences = [s for doc in nlptools.read_conllu(path) for s in doc.sentences]
            ours = cpu_seconds(lambda: nlptools.train(path, lang="en"))
            theirs = cpu_seconds(lambda: fit_crfsuite(sentences))
            print(f"Training on EWT: all our steps {ours:.0f} s, crfsuite's XPOS {theirs:.0f} s")


RACES = "everything trees tags words calls attributes command reading start steps training".split()


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--spacy", type=Path, help="a folder with spaCy's models, if not installed")
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--lang", nargs="+", default=["en", "de"])
    parser.add_argument("--only", nargs="+", choices=RACES, default=RACES)
    options = parser.parse_args()
    use_one_core()
    for lang in options.lang:
        with TemporaryDirectory() as scratch:
            race = Race(lang, options, Path(scratch))
            print(f"\n{lang}: {race.count(race.texts):,} words in {len(race.texts):,} texts\n")
            print_row(["Work", "words/s", "Peer", "words/s", "Ratio"], header=True)
            for name in options.only:
                try:
                    for work, ours, peer, theirs in getattr(race, name)() or ():
                        print_row(
                            [work, f"{ours:,.0f}", peer, f"{theirs:,.0f}", f"{ours / theirs:.2f}"]
                        )
                except (ImportError, OSError, subprocess.CalledProcessError) as error:
                    print(f"{name}: not measured, a peer is missing ({error})")


if __name__ == "__main__":
    main()
