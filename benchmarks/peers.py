"""The other toolkits, set up as their users would."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

SPACY_MODELS = {"en": "en_core_web_sm", "de": "de_core_news_sm"}


def spacy_model(lang: str, folder: Path | None) -> str:
    """The name of spaCy's small model, or its path if it lies somewhere under `folder`."""
    found = sorted(folder.rglob(f"{SPACY_MODELS[lang]}-*/config.cfg")) if folder else []
    return str(found[0].parent) if found else SPACY_MODELS[lang]


def crfsuite_features(words: Sequence[str]) -> list[dict[str, Any]]:
    """The suffix and context features of a typical sklearn-crfsuite tagger."""
    lower = ["<s>", "<s>", *(word.lower() for word in words), "</s>", "</s>"]
    return [
        {
            "bias": 1.0,
            "word": lower[i],
            "suffix1": lower[i][-1:],
            "suffix2": lower[i][-2:],
            "suffix3": lower[i][-3:],
            "prefix2": lower[i][:2],
            "title": word.istitle(),
            "upper": word.isupper(),
            "digit": word.isdigit(),
            "word-2": lower[i - 2],
            "word-1": lower[i - 1],
            "word+1": lower[i + 1],
            "word+2": lower[i + 2],
        }
        for i, word in enumerate(words, 2)
    ]


def fit_crfsuite(sentences: Sequence[Any], iterations: int = 100) -> Any:
    from sklearn_crfsuite import CRF

    crf = CRF(c1=0.1, c2=0.1, max_iterations=iterations, all_possible_transitions=True)
    return crf.fit(
        [crfsuite_features([word.text for word in sentence]) for sentence in sentences],
        [[word.xpos for word in sentence] for sentence in sentences],
    )
