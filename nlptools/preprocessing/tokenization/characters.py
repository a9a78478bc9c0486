"""The class of each character. A model keeps the table, so a newer Unicode cannot change it."""

import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

from nlptools.preprocessing.tokenization.pieces import N_CLASSIFIED, CharClass

# By Unicode category, or by its first letter.
CATEGORIES = {
    "Z": CharClass.SPACE,
    "Cc": CharClass.SPACE,
    "Cf": CharClass.INVISIBLE,
    "M": CharClass.MARK,
    "Lu": CharClass.UPPER,
    "Lt": CharClass.UPPER,
    "Ll": CharClass.LOWER,
    "L": CharClass.CASELESS,
    "N": CharClass.DIGIT,
    "Sc": CharClass.CURRENCY,
}
# Each (first, last, old class, new class) refines the categories.
BLOCKS = [
    (0x02BC, 0x02BC, CharClass.CASELESS, CharClass.PUNCTUATION),  # an apostrophe
    (0x0E00, 0x109F, CharClass.CASELESS, CharClass.IDEOGRAPH),  # Thai, Lao, Tibetan, Burmese
    (0x1780, 0x17FF, CharClass.CASELESS, CharClass.IDEOGRAPH),  # Khmer
    (0x3040, 0x309F, CharClass.CASELESS, CharClass.HIRAGANA),
    (0x30A0, 0x30FF, CharClass.CASELESS, CharClass.KATAKANA),
    (0xFF66, 0xFF9F, CharClass.CASELESS, CharClass.KATAKANA),
    (0x3005, 0x3007, CharClass.CASELESS, CharClass.IDEOGRAPH),
    (0x3400, 0x9FFF, CharClass.CASELESS, CharClass.IDEOGRAPH),
    (0xF900, 0xFAFF, CharClass.CASELESS, CharClass.IDEOGRAPH),
    (0x2300, 0x23FF, CharClass.PUNCTUATION, CharClass.EMOJI),
    (0x2600, 0x27BF, CharClass.PUNCTUATION, CharClass.EMOJI),
    (0x2B00, 0x2BFF, CharClass.PUNCTUATION, CharClass.EMOJI),
    (0x1F000, 0x1FAFF, CharClass.PUNCTUATION, CharClass.EMOJI),
    (0x1F3FB, 0x1F3FF, CharClass.EMOJI, CharClass.MARK),  # skin tones
]


@cache
def character_classes() -> NDArray[np.uint8]:
    categories = (unicodedata.category(chr(code)) for code in range(N_CLASSIFIED))
    classes = np.array(
        [CATEGORIES.get(c, CATEGORIES.get(c[0], CharClass.PUNCTUATION)) for c in categories],
        np.uint8,
    )
    for first, last, old, new in BLOCKS:
        block = classes[first : last + 1]
        block[block == old] = new
    return classes
