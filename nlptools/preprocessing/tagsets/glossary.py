"""What tags, relations, features and entity labels mean."""

import re
from functools import cache
from pathlib import Path


def explain(label: str) -> str | None:
    """A UD, Penn or STTS tag, UD relation, feature or entity label in words; None if unknown."""
    if not isinstance(label, str):
        raise TypeError(f"a label must be a string, not {label!r}")
    glossary = _glossary()
    if label in glossary:
        return glossary[label]
    if "=" in label:
        features = [_explain_feature(feature) for feature in label.split("|")]
        return "; ".join(filter(None, features)) if all(features) else None
    if entity := re.fullmatch("([BI])-([A-Za-z_]+)", label):
        place = "first" if entity[1] == "B" else "later"
        return f"{place} word of: {glossary[entity[2]]}" if entity[2] in glossary else None
    relation, _, subtype = label.partition(":")
    if relation.islower() and relation in glossary and subtype:
        return f"{glossary[relation]} (subtype {subtype})"
    return None


def _explain_feature(feature: str) -> str | None:
    """Case=Dat, but also several values (Case=Acc,Dat) and a possessor's (Number[psor]=Sing)."""
    glossary = _glossary()
    layered, _, values = feature.partition("=")
    name = layered.removesuffix("[psor]")
    keys = [f"{name}={value}" for value in values.split(",")]
    if not all(key in glossary for key in keys):
        return None
    return " or ".join(glossary[key] for key in keys) + " of the possessor" * (name != layered)


@cache
def _glossary() -> dict[str, str]:
    """The lines of glossary.tsv that have a tab; the others are headings."""
    lines = Path(__file__).with_name("glossary.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines if "\t" in line)
