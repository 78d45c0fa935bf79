"""The names of the search task's agents."""

from kuimaze2._unsupported import Unsupported


class BaseAgent(Unsupported):
    """Importable only."""


class SearchAgent(BaseAgent):
    """Importable only."""
