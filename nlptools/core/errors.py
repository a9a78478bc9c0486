"""The errors that are a user's to fix. The command line prints them as one line."""


class DataError(ValueError):
    """Input or training data that cannot be used."""


class ModelError(ValueError):
    """A model that is missing, damaged or not ours."""
