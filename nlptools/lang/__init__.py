"""What is particular to a language, as data: a folder of word lists for each."""
