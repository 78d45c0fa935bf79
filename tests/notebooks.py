"""Builds notebooks as Jupyter saves them."""

import json
import textwrap


def notebook(*sources, outputs=()):
    """A code cell for each source; one that starts with "md:" becomes a text cell."""
    cells = []
    for source in sources:
        lines = textwrap.dedent(source).strip("\n").splitlines(keepends=True)
        if source.startswith("md:"):
            cells.append({"cell_type": "markdown", "metadata": {}, "source": source[3:]})
        else:
            run = {"execution_count": len(cells) + 1, "outputs": list(outputs)}
            cells.append({"cell_type": "code", "metadata": {}, "source": lines} | run)
    saved = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(saved, indent=1).encode()
