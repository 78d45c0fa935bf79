"""Maps as images with one pixel per cell. A green pixel is a goal and a red one a danger."""

from collections.abc import Mapping
from os import PathLike

from kuimaze2.map import Map, Role

Color = tuple[int, ...]

COLOR_FOR_ROLE_DEFAULT: dict[Role, Color] = {
    Role.EMPTY: (255, 255, 255),
    Role.WALL: (0, 0, 0),
    Role.START: (0, 0, 255),
    Role.GOAL: (0, 255, 0),
    Role.DANGER: (255, 0, 0),
}
ROLE_FROM_COLOR_DEFAULT = {color: role for role, color in COLOR_FOR_ROLE_DEFAULT.items()}


def read_pixels(image_fpath: str | PathLike[str]) -> list[list[Color]]:
    """An image's RGB triples, row by row."""
    import numpy as np
    from PIL import Image

    with Image.open(image_fpath) as image:
        rows = np.asarray(image.convert("RGB")).tolist()
    return [[tuple(pixel) for pixel in row] for row in rows]


def map_from_image(
    image_fpath: str | PathLike[str], role_from_color: Mapping[Color, Role] | None = None
) -> Map:
    """Read a map. A colour with no role counts as a free cell, and a warning is printed."""
    roles = role_from_color or ROLE_FROM_COLOR_DEFAULT
    rows = read_pixels(image_fpath)
    for color in sorted({color for row in rows for color in row} - roles.keys()):
        print(f"Warning: {image_fpath} has the unknown colour {color}, read as a free cell.")
    return Map.from_roles([[roles.get(color, Role.EMPTY) for color in row] for row in rows])


def image_from_map(
    map: Map,
    image_fpath: str | PathLike[str],
    color_for_role: Mapping[Role, Color] | None = None,
) -> None:
    """Write a map, in the format that the file's extension names."""
    from PIL import Image

    colors = color_for_role or COLOR_FOR_ROLE_DEFAULT
    image = Image.new("RGB", (map.width, map.height), colors[Role.WALL])
    for cell in map:
        image.putpixel((cell.position.c, cell.position.r), colors[cell.role])
    image.save(image_fpath)
