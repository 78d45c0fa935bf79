"""The name of the course's search task."""

from kuimaze2._unsupported import Unsupported


class SearchProblem(Unsupported):
    """Importable only."""
