"""The workflow files and scripts that other systems run."""

from pathlib import Path
from typing import Literal

_TEMPLATES = Path(__file__).parent / "templates"


def script(name: str, **values: object) -> bytes:
    """A template with each `@NAME@` filled in, and with Unix line ends."""
    text = (_TEMPLATES / name).read_text(encoding="utf-8")
    for key, value in values.items():
        text = text.replace(f"@{key.upper()}@", str(value))
    return text.encode()


def workflows(command: Literal["check", "validate"]) -> dict[str, bytes]:
    """For GitHub and GitLab, by their paths in a repository."""
    return {
        f".github/workflows/{command}.yml": script(f"github-{command}.yml"),
        ".gitlab-ci.yml": script(f"gitlab-{command}.yml"),
    }
