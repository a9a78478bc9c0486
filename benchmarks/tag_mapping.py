"""How often the tag mappers give a treebank's own UPOS, with more and more context.

python benchmarks/tag_mapping.py en en_ewt-ud-dev.conllu
"""

import click

from nlptools.formats.conllu import read_conllu
from nlptools.preprocessing.tagsets.mapping import MAPPERS

CONTEXTS = {
    "tag alone": (),
    "form": ("form",),
    "lemma": ("lemma",),
    "lemma and relation": ("lemma", "deprel"),
}


@click.command(help=__doc__)
@click.argument("language", type=click.Choice(list(MAPPERS)))
@click.argument("treebank", type=click.Path(exists=True, dir_okay=False))
def main(language: str, treebank: str) -> None:
    words = [word for doc in read_conllu(treebank) for word in doc]
    for name, keys in CONTEXTS.items():
        right = 0
        for word in words:
            known = {"form": word.text, "lemma": word.lemma, "deprel": word.deprel}
            context = {key: known[key] for key in keys}
            right += MAPPERS[language](word.xpos or "X", **context) == word.upos
        click.echo(f"{name:20}{100 * right / len(words):6.2f}")


if __name__ == "__main__":
    main()
