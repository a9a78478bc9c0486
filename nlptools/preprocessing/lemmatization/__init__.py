"""Lemmas from a lexicon and learnt edit rules."""
