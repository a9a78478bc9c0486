"""Splitting CSV and TSV into rows, whichever separator and quoting they use."""

import csv
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from nlptools.core.errors import DataError

DELIMITERS = "\t;,|"  # a tie goes to the one that is less usual in a text
SAMPLE = 200  # lines from which the delimiter is chosen


class Row(NamedTuple):
    line: int
    cells: list[str]


def split_rows(lines: list[str], name: str, delimiter: str | None = None) -> tuple[list[Row], str]:
    """The rows that are not empty, and the delimiter."""
    csv.field_size_limit(2**31 - 1)  # the default refuses long texts
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0])):  # Excel's hint
        lines, delimiter = ["\n", *lines[1:]], delimiter or declared[1]
    if delimiter is None:
        delimiter = max(DELIMITERS, key=lambda candidate: _rows_split(lines, candidate))
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise DataError(f"{delimiter!r} cannot be a delimiter: give a single character")
    if delimiter != "\t":
        return list(_rows(lines, name, delimiter)), delimiter
    # Spreadsheets quote TSV as they do CSV. Elsewhere a quote is just a character, and taking
    # it for the start of a field would fail, or swallow the rows up to the next one.
    try:
        rows = list(_rows(lines, name, delimiter))
        if not any("\t" in cell.partition("\n")[2] for row in rows for cell in row.cells):
            return rows, delimiter
    except DataError:
        pass
    return list(_rows(lines, name, delimiter, quoted=False)), delimiter


def _rows(lines: list[str], name: str, delimiter: str, quoted: bool = True) -> Iterator[Row]:
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    # A file typed as `ham, "Hi, you"` has a space between the delimiter and the quote.
    spaced = [line.partition(delimiter)[2].startswith(" ") for line in lines[:SAMPLE]]
    skip = delimiter != " " and 2 * sum(spaced) > len(spaced)
    reader = csv.reader(
        lines, delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=skip
    )
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"{name}, line {line}: a quoted field does not end properly ({error}); "
            'put the whole field in quotes, and write a quote inside it as ""'
        ) from None


def _rows_split(lines: list[str], delimiter: str) -> int:
    """How many of the first lines hold the delimiter outside quotes."""
    # A quoted field lies between delimiters or the ends of lines.
    edge = re.escape(DELIMITERS) + r"\n"
    sample = "".join(lines[:SAMPLE])[:100_000]
    bare = re.sub(rf'(?<![^{edge} ])"[^"]*(?:""[^"]*)*"(?![^{edge}])', "", sample)
    return sum(delimiter in line for line in bare.split("\n"))
