"""German crossing arcs: how many survive lifting and restoring, and how many the parser finds."""

from collections.abc import Iterable, Iterator

from measuring import arguments, print_row

import nlptools
from nlptools import Document
from nlptools.parsing.parser import Parser
from nlptools.parsing.projectivity import lift, restored

Tree = tuple[list[int], list[str]]


def trees(docs: Iterable[Document]) -> Iterator[Tree]:
    for sentence in (sentence for doc in docs for sentence in doc.sentences):
        heads = [-1 if word.head == word else word.head.i - sentence.first for word in sentence]
        yield heads, [word.deprel for word in sentence]


def round_trip(heads: list[int], relations: list[str]) -> Tree:
    lifted = lift(heads)
    wanted = [None if a == b else relations[a] for a, b in zip(heads, lifted, strict=True)]
    return restored(lifted, relations, wanted), relations


def recall(gold: list[Tree], found: Iterable[Tree]) -> str:
    """Of the gold arcs that have to be lifted, those with the right head."""
    hits = [
        guess == head
        for (heads, _), (guesses, _) in zip(gold, found, strict=True)
        for head, lifted, guess in zip(heads, lift(heads), guesses, strict=True)
        if head != lifted
    ]
    return f"{100 * sum(hits) / len(hits):.1f}% of {len(hits)}"


def without_restoring(parser: Parser) -> Parser:
    """The search is the same either way, so it is enough to drop the labels' notes."""
    config, arrays = parser.to_parts()
    return Parser.from_parts(config | {"labels": [label[:1] for label in parser.labels]}, arrays)


def main() -> None:
    folder = arguments(__doc__).parse_args().data / "ud/de_gsd"
    dev = list(trees(nlptools.read_conllu(folder / "dev.conllu.xz")))
    print("Gold dev trees, lifted and restored:", recall(dev, (round_trip(*tree) for tree in dev)))

    test, on = folder / "test.conllu.xz", nlptools.load("de")
    off = nlptools.Pipeline(
        on.model.with_components(parser=without_restoring(on.model.component("parser")))
    )
    print_row(["Pseudo-projectivity", "LAS, raw text", "Crossing arcs found, given words"], True)
    for name, nlp in [("on", on), ("off", off)]:
        found = recall(
            list(trees(nlptools.read_conllu(test))), trees(nlp.pipe(nlptools.read_conllu(test)))
        )
        print_row([name, f"{nlptools.evaluate(nlp, test)['LAS']:.2f}", found])


if __name__ == "__main__":
    main()
