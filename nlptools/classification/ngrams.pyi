FEATURE_VERSION: int
MAX_CHARACTERS: int
KIND_NAMES: tuple[str, ...]

class Scanner:
    def count(self, text: str) -> dict[tuple[str, str], int]: ...
