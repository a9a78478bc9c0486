"""What raw text tells about words: probabilities, clusters and vectors."""
