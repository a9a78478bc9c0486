"""Sorting texts into classes: a categorizer of our own, and transformers for scikit-learn."""
