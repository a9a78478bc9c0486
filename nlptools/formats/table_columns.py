"""Finding a table's header, and its columns of texts and of labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from nlptools.core.errors import DataError
from nlptools.formats.delimited import Row

Role = Literal["text", "label"]
Column = str | int | None  # a name, or a number from 1

USUAL_NAMES = {
    "text": "text texts message sentence utterance review comment content body tweet sms "
    "question query document nachricht satz v2",
    "label": "label labels category categories class intent sentiment topic target tag tags "
    "cats kategorie klasse v1",
}
MAX_TITLE_ROWS = 20


@dataclass(frozen=True)
class Choice:
    """The columns that the user asked for, if any."""

    file: str
    text: Column
    label: Column

    def matches(self, role: Role, names: Sequence[str]) -> list[int]:
        """The places of the names that the user gave or, failing that, that are usual."""
        asked = getattr(self, role)
        folded = [fold(name) for name in names]
        if isinstance(asked, str):
            return [i for i, name in enumerate(folded) if name == fold(asked)]
        usual = [role] if role in folded else USUAL_NAMES[role].split()
        return [i for i, name in enumerate(folded) if name in usual]

    def find(self, role: Role, names: Sequence[str]) -> int | None:
        asked = getattr(self, role)
        if isinstance(asked, int):
            found = [asked - 1] if 1 <= asked <= len(names) else []
        else:
            found = self.matches(role, names)
        if not found and asked is not None:
            raise self.error(f"there is no column {asked!r}", role, names)
        if len(found) > 1:
            raise self.error(f"more than one column could hold the {role}s", role, names)
        return found[0] if found else None

    def error(self, cause: str, role: Role, names: Sequence[str]) -> DataError:
        listed = ", ".join(f"{i} {name:.30}".strip() for i, name in enumerate(names[:20], 1))
        return DataError(f"{self.file}: {cause}; choose with --{role}-column among: {listed}")

    def columns(
        self, names: Sequence[str], rows: list[Row], labelled: bool
    ) -> tuple[int, int | None]:
        """Where the texts and the labels are. Without names, only two columns can be told apart."""
        text = self.find("text", names)
        if text is not None and not labelled:
            return text, None
        label = self.find("label", names)
        if text is not None and text == label:
            raise self.error("texts and labels cannot be one column", "label", names)
        free = [i for i in range(len(names)) if i not in (text, label) and any(values(rows, i))]
        if text is None and label is None and len(free) == 2:
            short, long = sorted(free, key=lambda i: _size(values(rows, i)))
            if len(set(values(rows, long))) >= len(set(values(rows, short))):
                text, label = long, short
        elif len(free) == 1 and text is None:
            text = free[0]
        elif len(free) == 1 and label is None:
            label = free[0]
        if text is None:
            raise self.error("cannot tell which column holds the texts", "text", names)
        if label is None and labelled:
            raise self.error("cannot tell which column holds the labels", "label", names)
        return text, label

    def named_header(self, rows: list[Row]) -> int | None:
        """The row that has known names in it. A "name" that its column repeats is a label."""
        for number, row in enumerate(rows[:MAX_TITLE_ROWS]):
            if self.matches("text", row.cells) and self.matches("label", row.cells):
                return number
        for number in (first_full_row(rows), 0):
            cells = rows[number].cells
            for i in self.matches("text", cells) + self.matches("label", cells):
                if cells[i].strip() not in values(rows[number + 1 :], i):
                    return number
        return None


def fold(name: str) -> str:
    return " ".join(name.replace("_", " ").replace("-", " ").casefold().split())


def values(rows: list[Row], column: int) -> list[str]:
    return [row.cells[column].strip() if column < len(row.cells) else "" for row in rows]


def _size(cells: list[str]) -> tuple[int, int]:
    return sum(len(cell.split()) for cell in cells), sum(map(len, cells))


def filled_width(cells: list[str]) -> int:
    return max(i for i, cell in enumerate(cells, 1) if cell.strip())


def usual_width(rows: list[Row]) -> int:
    return Counter(filled_width(row.cells) for row in rows).most_common(1)[0][0]


def first_full_row(rows: list[Row]) -> int:
    """Rows of a single cell above a wider table are titles."""
    if usual_width(rows) > 1:
        for number, row in enumerate(rows[:MAX_TITLE_ROWS]):
            if sum(bool(cell.strip()) for cell in row.cells) > 1:
                return number
    return 0
