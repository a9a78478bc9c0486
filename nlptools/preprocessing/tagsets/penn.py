"""Penn Treebank tags to UD, as the English Web Treebank has them."""

from nlptools.preprocessing.tagsets.universal import context, look_up, tag_table, word_set

PENN = tag_table(
    ADJ="JJ JJR JJS AFX",
    ADP="IN RP",
    ADV="RB RBR RBS WRB",
    AUX="MD",
    CCONJ="CC",
    DET="DT PDT",
    INTJ="UH",
    NOUN="NN NNS",
    NUM="CD LS",
    PART="POS TO",
    PRON="EX PRP PRP$ WDT WP WP$",
    PROPN="NNP NNPS ADD",
    PUNCT=""". , : `` '' " ( ) -LRB- -RRB- -LSB- -RSB- -LCB- -RCB- HYPH NFP""",
    SYM="$ #",
    VERB="VB VBD VBG VBN VBP VBZ",
    X="FW GW XX",
)

BE = word_set("be am is are was were been being 'm 's 're")
HAVE_AND_DO = word_set("have has had 've 'd do does did")
NEGATIONS = word_set("not n't nt")
SUBORDINATORS = word_set("although because if that though unless whereas whether while")
PRONOUNS = word_set(
    "anybody anyone anything everybody everyone everything nobody none no-one nothing "
    "somebody someone something"
)
DEMONSTRATIVES = word_set("this that these those")


def penn_to_ud(
    tag: str, lemma: str | None = None, deprel: str | None = None, *, form: str | None = None
) -> str:
    """The UD tag of a Penn tag, or X. The word's lemma (or form) and UD relation sharpen it."""
    upos = look_up(PENN, tag)
    word, relation = context(lemma, deprel, form)
    if tag == upos:
        return upos
    if relation == "goeswith":
        return "X"
    if upos == "VERB":
        if relation:
            # Where be is the head, it mostly means "exist".
            return "AUX" if relation in ("aux", "cop") else "VERB"
        finite_helper = word in HAVE_AND_DO and tag in ("VBD", "VBP", "VBZ")
        return "AUX" if word in BE or finite_helper else "VERB"
    match tag:
        case "IN" if relation == "mark" or (relation != "case" and word in SUBORDINATORS):
            return "SCONJ"
        case "TO" if relation == "case":  # older corpora tag the preposition TO as well
            return "ADP"
        case "RB" if word in NEGATIONS:
            return "PART"
        case "DT" if word in DEMONSTRATIVES and relation not in ("", "det"):
            return "PRON"
        case "WDT" if relation == "det" or (not relation and word in ("what", "whatever")):
            return "DET"
        case "NN" if word in PRONOUNS:
            return "PRON"
        case "NN" if word in ("%", "#"):
            return "SYM"
        case "NNP" if relation == "amod":
            return "ADJ"
        case "NFP" | "," | "HYPH" if relation in ("discourse", "cc", "case"):
            return "SYM"
    return upos
