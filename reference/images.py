"""Maze pictures from PNG and BMP maps that have one pixel a cell."""

import warnings
from os import PathLike
from typing import Literal

import numpy as np

from reference.maze import MazeError, check_size
from reference.model import Ints

_BLACK, _RED, _GREEN, _BLUE = 0x000000, 0xFF0000, 0x00FF00, 0x0000FF
_COMMON = {_BLACK: "#", _BLUE: "S"}
_LEGENDS = {
    "green": {**_COMMON, _GREEN: "G", _RED: "D"},
    "red": {**_COMMON, _RED: "G", _GREEN: "D"},
}


def rows_from_image(path: str | PathLike[str], goal: Literal["green", "red"]) -> tuple[str, ...]:
    """Read a map in which white is free, black a wall and blue the start.

    `goal` is the colour of goals, and the other colour marks dangers: kuimaze2 draws goals
    green and kuimaze red, and nothing in a file tells which. As in both packages, a pixel of any
    other colour is a free cell. A transparent one is a MazeError.
    """
    if goal not in _LEGENDS:
        raise MazeError(f"goal must be 'green' (kuimaze2) or 'red' (kuimaze), not {goal!r}")
    try:
        return _rows(_read_pixels(path), _LEGENDS[goal])
    except MazeError as error:
        raise MazeError(f"{path}: {error}") from error


def _read_pixels(path: str | PathLike[str]) -> Ints:
    from PIL import Image

    try:
        # Our own size limit is far lower than the one that Pillow warns about.
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path, formats=("PNG", "BMP")) as image,
        ):
            check_size(image.height, image.width)
            return np.asarray(image.convert("RGBA"), dtype=np.intp)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise MazeError(f"cannot be read as a PNG or BMP map: {error}") from error


def _rows(rgba: Ints, legend: dict[int, str]) -> tuple[str, ...]:
    colours = rgba[..., 0] << 16 | rgba[..., 1] << 8 | rgba[..., 2]
    for row, column in np.argwhere(rgba[..., 3] < 255)[:1]:
        raise MazeError(
            f"the pixel at row {row + 1}, column {column + 1} is transparent; "
            "use pure white, black, blue, green or red"
        )
    return tuple("".join(legend.get(colour, ".") for colour in row) for row in colours.tolist())
