"""What the recognizer looks at. See learning.templates for the notation."""

from nlptools.learning.templates import split_templates

# The first template settles most words as O, with no scoring. The fields are in context.pyx.
ENTITY_TEMPLATES = split_templates("""
    name casing(w) capitals phrase
    form(w), lower(w), shape(w) style(w) opens, suffix2(w), suffix3(w), suffix5(w), prefix4(w)
    lower(w-1), lower(w+1), lower(w-2), lower(w+2), lower(w-1) lower(w), lower(w) lower(w+1)
    shape(w-1) shape(w) shape(w+1), lower(w-2) lower(w-1), lower(w+1) lower(w+2)

    name, other_name capitals, stem_name, phrase, name_before capitals, name_after capitals
    name_before_last lower(w-1), name_after_next lower(w+1)

    brown(w), brown10(w), fine_class(w), coarse_class(w), other_case(w), stem_cluster
    casing(w) style(w) opens, brown(w-1), brown(w+1), fine_class(w-1), fine_class(w+1)
    brown(w-2), fine_class(w+2), coarse_class(w-1) coarse_class(w), casing(w) casing(w+1)
""")
