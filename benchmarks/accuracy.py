"""Scores the shipped models from raw text, and plots English LAS against speed for each beam.

--plot needs: pip install matplotlib spacy ufal.udpipe
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from measuring import TREEBANKS, arguments, cpu_seconds, print_row, use_one_core, varied_text
from peers import spacy_model

import nlptools
from nlptools.evaluation import score
from nlptools.parsing.parser import DEFAULT_BEAM

METRICS = ["Sentences", "Words", "UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS"]
BEAMS = [1, 2, 4, 8, 16]
STANZA_LAS = 86.8  # published for Stanza 1.5 on EWT 2.12


def udpipe_point(model_path: Path, gold: Path, text: Path) -> tuple[float, float]:
    from ufal.udpipe import Model, Pipeline

    model = Model.load(str(model_path))
    udpipe = Pipeline(model, "tokenize", Pipeline.DEFAULT, Pipeline.DEFAULT, "conllu")
    with TemporaryDirectory() as scratch:
        output = Path(scratch) / "udpipe.conllu"
        seconds = cpu_seconds(
            lambda: output.write_text(udpipe.process(text.read_text("utf-8")), "utf-8")
        )
        docs = list(nlptools.read_conllu(output))
    return sum(map(len, docs)) / seconds, score(list(nlptools.read_conllu(gold)), docs)["LAS"]


def plot(options: Any, gold: Path) -> None:
    import spacy
    from matplotlib import pyplot, ticker

    texts = varied_text(options.data / "raw/en", 500_000)
    sizes = [len(doc) for doc in nlptools.load("en", ["sentencize"]).pipe(texts)]
    points = {}
    for beam in BEAMS:
        nlp = nlptools.load("en", ["lemmatization", "parse"], beam)
        seconds = cpu_seconds(lambda nlp=nlp: sum(map(len, nlp.pipe(texts))))  # type: ignore[misc]
        points[beam] = sum(sizes) / seconds, nlptools.evaluate(nlp, gold)["LAS"]
    udpipe = udpipe_point(options.udpipe, gold, gold.with_name(f"{options.split}.txt"))
    peer = spacy.load(spacy_model("en", options.spacy), disable=["ner"])
    spacy_speed = sum(sizes[:500]) / cpu_seconds(lambda: list(peer.pipe(texts[:500])))
    for name, (speed, las) in [*points.items(), ("UDPipe 1", udpipe)]:
        print(f"{name}: {speed:,.0f} words/s, LAS {las:.2f}")

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "nlptools"})
    figure, axes = pyplot.subplots(figsize=(7, 3.8), layout="constrained")
    axes.plot(*zip(*points.values(), strict=True), "o-", label="nlptools, by beam width")
    for beam in (1, 2, DEFAULT_BEAM):
        axes.annotate(
            str(beam), points[beam], (6 if beam < 3 else -12, 2), textcoords="offset points"
        )
    axes.plot(*udpipe, "s", label="UDPipe 1")
    axes.axvline(spacy_speed, color="gray", label="spaCy small (speed only: its trees are not UD)")
    axes.axhline(STANZA_LAS, color="gray", linestyle=":", label="Stanza 1.5 (published LAS only)")
    axes.set(xscale="log", xlabel="words a second, text to trees", ylabel="LAS from raw text, EWT")
    axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:,.0f}"))
    axes.legend(loc="lower right")
    figure.savefig(options.plot, metadata={"Date": None})


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--plot", type=Path, help="the picture to write")
    parser.add_argument("--spacy", type=Path, help="a folder with spaCy's models, if not installed")
    parser.add_argument("--udpipe", type=Path, default=Path("../shared/peers/en_ewt.udpipe"))
    options = parser.parse_args()
    use_one_core()
    golds = {
        lang: options.data / name / f"{options.split}.conllu.xz" for lang, name in TREEBANKS.items()
    }
    print_row(["Model", *METRICS], header=True)
    for lang, gold in golds.items():
        for name, beam, gold_words in [
            ("", None, False),
            (", `beam=1`", 1, False),
            (", given words", None, True),
        ]:
            scores = nlptools.evaluate(nlptools.load(lang, beam=beam), gold, gold_words)
            print_row([lang + name, *(f"{scores[metric]:.2f}" for metric in METRICS)])
    if options.plot:
        plot(options, golds["en"])


if __name__ == "__main__":
    main()
