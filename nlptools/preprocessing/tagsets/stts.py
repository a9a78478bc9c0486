"""Tags of the Stuttgart-Tübingen tagset (STTS) to UD, as the German GSD treebank has them."""

from nlptools.preprocessing.tagsets.universal import context, look_up, tag_table, word_set

STTS = tag_table(
    ADJ="ADJA ADJD",
    ADP="APPR APPRART APPO APZR KOUI PTKVZ",
    ADV="PAV PROAV PROP PTKA PWAV",
    AUX="VAFIN VAIMP VAINF VAPP VMFIN VMINF VMPP",
    CCONJ="KON KOKOM",
    DET="ART PDAT PIAT PIDAT PPOSAT PWAT",
    INTJ="ITJ PTKANT",
    NOUN="NN TRUNC",
    NUM="CARD",
    PART="PTKNEG PTKZU",
    PRON="PDS PIS PPER PPOSS PRELAT PRELS PRF PWS",
    PROPN="NE NNE",
    PUNCT="$. $, $( $LRB $[",
    SCONJ="KOUS",
    VERB="VVFIN VVIMP VVINF VVIZU VVPP",
    X="FM XY",
)

PREPOSITIONS = word_set(
    "ab an auf aus bei durch entgegen gegenüber hinter mit nach über um unter vor zu"
)
# GSD calls the other indefinite and demonstrative words determiners, even where they stand alone.
PRONOUNS = word_set(
    "man nichts nix etwas was jemand jemandem jemanden niemand niemandem niemanden "
    "der die das dem den denen deren dessen"
)
OTHER = word_set("ander andere anderem anderen anderer anderes selb selbe selben")


def stts_to_ud(
    tag: str, lemma: str | None = None, deprel: str | None = None, *, form: str | None = None
) -> str:
    """The UD tag of an STTS tag, or X. The word's lemma (or form) and UD relation sharpen it."""
    upos = look_up(STTS, tag)
    word, relation = context(lemma, deprel, form)
    match tag:
        case "VAFIN" | "VAIMP" | "VAINF" | "VAPP" if relation not in ("", "aux", "cop"):
            return "VERB"
        case "PDS" | "PIS" if word and word not in PRONOUNS:
            return "DET"
        case "PTKVZ" if word and word not in PREPOSITIONS:
            return "ADV"
        case "APZR" if relation == "advmod":
            return "ADV"
        case "ADJA" if relation == "det" or word in OTHER:
            return "DET"
        case "PIAT" if relation == "advmod":
            return "ADV"
        case "APPR" if relation == "cc":
            return "CCONJ"
        case "KON" | "NE" | "FM" if relation == "case":
            return "ADP"
        case "KOKOM" if relation == "case" and word == "als":
            return "ADP"
        case "KOKOM" if relation == "mark":
            return "SCONJ"
        case "NE" | "FM" if relation == "det":
            return "DET"
        case "NE" if relation == "amod":
            return "ADJ"
        case "NN" if word in ("%", "$", "€", "£"):
            return "SYM"
    return upos
