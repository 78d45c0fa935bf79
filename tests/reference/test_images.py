import pytest
from PIL import Image

from reference import MazeError, rows_from_image


@pytest.fixture
def picture():
    image = Image.new("RGB", (3, 2), "white")
    for place, colour in ((0, 0), 0xFF0000), ((2, 0), 0x00FF00), ((1, 1), 0), ((2, 1), 0x0000FF):
        image.putpixel(place, colour)  # Pillow packs these as blue, green, red
    return image


@pytest.mark.parametrize("suffix", ["png", "bmp"])
@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_the_caller_says_which_colour_is_the_goal(tmp_path, picture, suffix, mode):
    picture.convert(mode).save(path := tmp_path / f"map.{suffix}")
    assert rows_from_image(path, "green") == ("S.G", ".#D")
    assert rows_from_image(path, "red") == ("S.D", ".#G")
    with pytest.raises(MazeError, match="'green'"):
        rows_from_image(path, None)


@pytest.mark.parametrize("pixel", [(254, 254, 254), (1, 1, 1), (254, 0, 0)])
def test_a_pixel_of_any_other_colour_is_free(tmp_path, picture, pixel):
    picture.putpixel((0, 1), pixel)
    picture.save(tmp_path / "map.png")
    assert rows_from_image(tmp_path / "map.png", "red")[1] == ".#G"


def test_a_transparent_pixel_is_named(tmp_path, picture):
    picture = picture.convert("RGBA")
    picture.putpixel((0, 1), (0, 0, 0, 0))
    picture.save(tmp_path / "map.png")
    with pytest.raises(MazeError, match=r"map\.png: the pixel at row 2, column 1 is transparent"):
        rows_from_image(tmp_path / "map.png", "red")


def test_size_is_checked_before_decoding(tmp_path):
    Image.new("RGB", (501, 2)).save(path := tmp_path / "map.bmp")
    path.write_bytes(path.read_bytes()[:60])
    with pytest.raises(MazeError, match="limit is 500x500"):
        rows_from_image(path, "red")


def test_missing_and_broken_files(tmp_path, picture):
    picture.save(tmp_path / "cut.bmp")
    (tmp_path / "cut.bmp").write_bytes((tmp_path / "cut.bmp").read_bytes()[:60])
    (tmp_path / "text.png").write_text("S.G")
    for name in ("cut.bmp", "text.png", "missing.png"):
        with pytest.raises(MazeError, match=f"{name}: cannot be read"):
            rows_from_image(tmp_path / name, "red")
