"""The features of the two classifiers. The fields are explained in words.pyx and sentences.pyx."""

from nlptools.learning.templates import split_templates

WORD_TEMPLATES = split_templates("""
    bias, before, after, before after, before lower(w), lower(w-1) after, kind(w-1) after
    lower(w-1), lower(w), lower(w-1) lower(w), lower(w) lower(w+1), lower(w-2) lower(w-1)
    lower(w-2) lower(w-1) lower(w), lower(w-1) lower(w) lower(w+1)
    lower(w-2) lower(w-1) lower(w) lower(w+1), lower(w-1) lower(w) lower(w+1) lower(w+2)
    lower(w-3) lower(w-2) lower(w-1) lower(w)
    kind(w-1), kind(w), kind(w-1) kind(w), kind(w) kind(w+1), kind(w-2) kind(w-1)
    shape(w-1) shape(w), shape(w-2) shape(w-1) shape(w), shape(w-1) shape(w) shape(w+1)
    kind(w-2) kind(w-1) kind(w) kind(w+1), kind(w-1) kind(w) kind(w+1) kind(w+2)
    kind(w-3) kind(w-2) kind(w-1) kind(w)
    lower(w-1) kind(w) kind(w+1), kind(w-2) kind(w-1) lower(w), kind(w-1) lower(w) lower(w+1)
    lower(w-2) lower(w-1) kind(w), lower(w-1) shape(w-1) kind(w) kind(w+1)
    shape(w-1) length(w-1) kind(w) kind(w+1), kind(w-2) kind(w-1) shape(w) length(w)
    kind(w-1) length(w-1) kind(w) length(w+1), length(w-2) kind(w-1) kind(w) length(w)
    tag(w-1) kind(w), kind(w-1) tag(w), tag(w-1) kind(w) tag(w+1), tag(w-2) kind(w-1) tag(w)
    last(w-1) lower(w) kind(w+1), suffix(w-1) kind(w), tag(w-1) after
""")

SENTENCE_TEMPLATES = split_templates("""
    bias, gap, setting, gap spaced(w+1), gap spaced(w-1), gap edges, gap verbs, gap since, gap until
    lower(w), lower(w-1), lower(w-1) lower(w), lower(w) lower(w+1), lower(w-2) lower(w-1)
    lower(w) shape(w), lower(w-1) kind(w), lower(w) gap, lower(w-2) gap, lower(w+1) gap
    lower(w-1) shape(w) casing(w), lower(end) kind(next) spaced(w), lower(end-1) lower(end)
    kind(end) kind(next) casing(next) spaced(w), shape(end-1) length(end-1) shape(end) kind(next)
    kind(w-2) gap kind(w+1), shape(w-2) shape(w-1) shape(w), shape(w-1) shape(w) shape(w+1)
    kind(w-1) kind(w) kind(w+1) kind(w+2), kind(w-3) kind(w-2) kind(w-1) kind(w)
    shape(w) casing(w), shape(w) casing(w) kind(w+1), gap casing(w) casing(w-1)
    tag(w-1) kind(w), tag(w-1) kind(w) casing(w), tag(w-1) tag(w) gap, tag(w) tag(w+1) gap
    tag(w-2) tag(w-1) gap, tag(w-1) lower(w) shape(w), tag(w) tag(w+1) tag(w+2) kind(w)
    suffix(w-1) kind(w), suffix(w) shape(w), lower(w+1) kind(w) casing(w)
    verbs edges kind(w) casing(w), since until edges, since verbs kind(w-1)
    lower(first) since kind(w), lower(first) kind(w-1) kind(w), shape(first) kind(w-1) since
    kind(end) spaced(w-1) spaced(w) spaced(w+1), lower(end) lower(next) kind(next)
""")
