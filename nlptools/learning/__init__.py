"""Linear models over hashed feature templates. Nothing here knows a language."""
