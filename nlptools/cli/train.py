"""`nlptools train`."""

from typing import Any

import click

import nlptools
from nlptools.cli import options
from nlptools.formats.files import check_folder_is_writable
from nlptools.formats.model_files import check_model_target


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
@click.option("--dev", type=options.INPUT_FILE, help="Held-out gold data.")
@click.option("--out", required=True, metavar="DIR", help="The model folder to write.")
@click.option(
    "--lang",
    default="xx",
    help="en or de adds that language's rules and stop words. [default: xx, which has none]",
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
@click.option("--seed", type=click.IntRange(min=0), default=0, help="The random seed. [default: 0]")
@options.encoding
def command(train_paths: tuple[str, ...], out: str, **settings: Any) -> None:
    """Train a model on a treebank."""
    check_model_target(out)
    check_folder_is_writable(out)
    nlptools.train(list(train_paths), progress=options.on_terminal(), **settings).save(out)
    click.echo(f"Saved the model to {out}", err=True)
