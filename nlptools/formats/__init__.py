"""Files: CoNLL-U and other corpus formats, and model folders."""
