"""What the tagger looks at. See learning.templates for the notation."""

from nlptools.learning.templates import split_templates

# For the tag: UPOS and XPOS as one label. `w` is the word itself.
TAG_TEMPLATES = split_templates("""
    form(w), brown(w) suffix2(w) shape(w) casing(w), lower(w), shape(w) length(w)
    shape(w) style(w)
    suffix1(w), suffix2(w), suffix3(w), suffix4(w), prefix2(w), prefix3(w)
    lower(w-1), lower(w+1), lower(w-2), lower(w+2), suffix2(w-1), suffix3(w+1)
    lower(w-1) lower(w), lower(w) lower(w+1), lower(w) style(w) shape(w)
    shape(w-1) shape(w) shape(w+1), lower(w-1) suffix2(w), suffix2(w) lower(w+1)

    brown(w), fine_class(w), coarse_class(w), other_case(w), casing(w) style(w) opens
    brown(w-1), brown(w+1), fine_class(w+1), brown(w-2), brown(w+2), coarse_class(w+3)
    lower(w) coarse_class(w+1), coarse_class(w-1) lower(w), lower(w) brown6(w+1) brown6(w+2)
    coarse_class(w-1) coarse_class(w), coarse_class(w) coarse_class(w+1)
    casing(w) casing(w+1), casing(w-1) casing(w), other_case(w) shape(w) shape(w+1)
    brown6(w-2) brown6(w-1) brown6(w), brown6(w) brown6(w+1) brown6(w+2)
    coarse_class(w-1) coarse_class(w+1) suffix1(w)
""")

# For a second look at a doubtful tag, `best`, now that the words on both sides have one. Fields
# such as `verb` are the nearest word of that kind, to the left or (next_) to the right.
REVISION_TEMPLATES = split_templates("""
    best rival confidence, best confidence, rival confidence, lower(w) best, suffix5(w)
    lower(w) tag(w-1), lower(w) tag(w+1), lower(w) tag(w+1) tag(w+2)
    best tag(w-2) tag(w-1), best tag(w-1) tag(w+1), best tag(w+1) tag(w+2)
    best tag(w+1) tag(w+2) tag(w+3), best tag(w-3) tag(w-2) tag(w-1)
    best rival tag(verb) tag(next_verb), best lower(verb), lower(w) lower(verb)
    lower(w) tag(next_verb) tag(w+1), best lower(w-1) tag(verb), best lower(adposition) tag(w-1)
    best tag(nominal) tag(verb) tag(w-1), lower(w) lower(next_noun)
    best rival lower(w-1), best rival lower(w+1), lower(w-1) lower(w+1), lower(w-2) lower(w)
    lower(w) lower(w+2), lower(w-1) lower(w) lower(w+1)
    best shape(w) shape(w+1) shape(w+2), best shape(w-2) shape(w-1) shape(w)
    fine_class(w) tag(w-1), fine_class(w) tag(w+1), best brown(next_noun) style(w)
""")

# For the features, once the tags are final. Agreement and government reach past the neighbours.
FEATURE_TEMPLATES = split_templates("""
    lower(w) group, suffix2(w) shape(w) group, suffix1(w), suffix3(w), suffix5(w)
    brown(w), fine_class(w)
    lower(w-1), lower(w+1), lower(w-2), lower(w-1) lower(w), suffix2(w-1) suffix2(w)
    tag(w-2) tag(w-1), tag(w-1) tag(w+1), tag(w+1) tag(w+2)
    lower(w) tag(w-1) tag(w+1)
    lower(nominal) tag(w-1), tag(nominal) tag(verb) tag(w-1), lower(pronoun) tag(nominal)
    lower(adposition), lower(adposition) lower(verb), lower(adposition) lower(next_verb)
    lower(verb) tag(w-1), lower(verb) tag(adposition) tag(nominal), suffix2(next_verb) tag(verb)
    lower(next_noun), suffix3(next_noun), brown(next_noun)
""")
