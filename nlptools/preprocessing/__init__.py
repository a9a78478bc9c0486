"""The steps before parsing: words and sentences, tags, lemmas and stems."""
