"""Dependency parsing: a beam search finds the heads, then a CRF labels the arcs."""
