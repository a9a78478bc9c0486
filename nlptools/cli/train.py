"""`nlptools train`."""

from typing import Any

import click

import nlptools
from nlptools.cli import options
from nlptools.cli.evaluate import print_scores
from nlptools.formats.files import check_folder_is_writable
from nlptools.model import check_pipeline_target


@click.command("train", cls=options.ManyValues)
@click.option(
    "--train",
    "train_paths",
    type=options.INPUT_FILE,
    multiple=True,
    required=True,
    metavar="FILE...",
    help="Gold data: CoNLL-U, CoNLL-X or word/TAG text.",
)
@click.option("--dev", type=options.INPUT_FILE, help="Held-out gold data to score the model on.")
@click.option("--out", required=True, metavar="DIR", help="The model folder to write.")
@click.option(
    "--lang",
    help="en or de adds that language's rules and stop words.",
)
@click.option(
    "--silver",
    type=options.INPUT_FILE,
    multiple=True,
    metavar="FILE...",
    help="Model-labelled data, to learn from beside the gold.",
)
@click.option("--lexicon", metavar="DIR", help="A folder made by `nlptools lexicon`.")
@options.pipeline
@click.option("--base", metavar="MODEL", help="A language or folder for the steps not trained.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="The random seed. [default: 0]")
@options.encoding
def command(train_paths: tuple[str, ...], out: str, **settings: Any) -> None:
    """Train a model on a treebank."""
    check_pipeline_target(out)
    check_folder_is_writable(out)
    nlp = nlptools.train(list(train_paths), progress=options.on_terminal(), **settings)
    nlp.save(out)
    print_scores(nlp.dev_scores or {})
    click.echo(f"Saved the model to {out}", err=True)
