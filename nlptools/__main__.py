"""`python -m nlptools`."""

from nlptools.cli.main import main

if __name__ == "__main__":
    main(prog_name="nlptools")
