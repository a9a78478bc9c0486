"""`nlptools annotate`."""

import sys
from collections.abc import Iterable, Iterator

import click

import nlptools
from nlptools.cli import options
from nlptools.core.document import Document
from nlptools.formats.corpus import OUTPUT_FORMATS, READERS, read_corpus, write_corpus
from nlptools.formats.files import STANDARD_STREAM, check_output
from nlptools.parsing.noun_chunks import chunk_ranges


@click.command("annotate")
@click.argument("files", nargs=-1, type=options.INPUT_FILE, metavar="[FILE]...")
@options.lang
@options.model
@options.pipeline
@options.beam
@click.option("--threads", type=click.IntRange(min=1), default=1, metavar="N", help="Cores to use.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, writable=True, allow_dash=True),
    default=STANDARD_STREAM,
    help="Write to this file, not to standard output.",
)
@click.option(
    "--input-format",
    type=click.Choice(list(READERS), case_sensitive=False),
    help="Running text, a document a line, a sentence of words a line, or CoNLL-U. "
    "[default: conllu for a .conllu file, else text]",
)
@click.option(
    "--output-format",
    type=click.Choice(OUTPUT_FORMATS, case_sensitive=False),
    help="[default: jsonl for a .jsonl file, else conllu]",
)
@options.encoding
@click.option(
    "--abbreviation",
    "abbreviations",
    multiple=True,
    metavar="WORD",
    help="A word that keeps its period, such as approx. May be repeated.",
)
@click.option(
    "--protect",
    "protected_words",
    multiple=True,
    metavar="WORD",
    help="A word that is never split. May be repeated.",
)
def command(
    files: tuple[str, ...],
    lang: str | None,
    model: str | None,
    pipeline: list[str] | None,
    beam: int | None,
    threads: int,
    output: str,
    input_format: str | None,
    output_format: str | None,
    encoding: str,
    abbreviations: tuple[str, ...],
    protected_words: tuple[str, ...],
) -> None:
    """Annotate files, or standard input."""
    files = files or (STANDARD_STREAM,)
    check_output(output, files)
    nlp = nlptools.load(
        options.model_name(lang, model),
        pipeline,
        beam,
        abbreviations=abbreviations,
        protected_words=protected_words,
    )
    docs = nlp.pipe(read_corpus(files, input_format, encoding), threads=threads)
    if options.on_terminal() and not (output == STANDARD_STREAM and sys.stdout.isatty()):
        docs = _with_progress(docs)
    write_corpus(docs, output, output_format, chunk_ranges)


def _with_progress(docs: Iterable[Document]) -> Iterator[Document]:
    from tqdm import tqdm

    with tqdm(desc="annotating", unit=" words", unit_scale=True) as bar:
        for doc in docs:
            yield doc
            bar.update(len(doc))
