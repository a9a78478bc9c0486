STATE_FIELDS: list[str]
MAX_BEAM: int

class Beam: ...
