import stat
import struct
import tempfile
import zipfile
from pathlib import Path

import pytest
from downloads import write, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.core.errors import Refusal
from grader.intake.expected import Expected
from grader.intake.ids import unique_ids
from grader.intake.limits import MAX_ZIP_ENTRIES
from grader.intake.names import folded
from grader.intake.submission import take_in
from grader.intake.tree import File

ENTRY, MINE = "rl_agent.py", b"mine = 1\n"
EXPECTED = Expected((ENTRY,))
FLAGS, COMPRESSED_SIZE, SIZE = 8, 20, 24  # offsets in a central directory record

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
pieces = ["..", ".", "/", "\\", "a", "A", "é", "e\u0301", "C:", " ", "\n", "\x1b", "con", "x" * 200]
names = st.lists(st.sampled_from([*pieces, ENTRY]) | st.text(max_size=2), min_size=1, max_size=5)
names = names.map("".join).filter(lambda name: name.partition("\0")[0])


def take(data):
    return take_in(File("work.zip", len(data), lambda: bytes(data)), EXPECTED)


def forged(files, offset, value):
    """A zip whose last member's directory record tells a lie."""
    data = bytearray(zipped(files))
    struct.pack_into("<H" if offset == FLAGS else "<L", data, data.rfind(b"PK\1\2") + offset, value)
    return data


def unix(name, kind):
    info = zipfile.ZipInfo(name)
    info.external_attr = (kind | 0o644) << 16
    return info


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth else {ENTRY: MINE})


REFUSED = {
    "parent": (zipped({ENTRY: MINE, "a/../../x": b""}), "leads out"),
    "backslash": (zipped({ENTRY: MINE, "..\\x": b""}), "leads out"),
    "absolute": (zipped({ENTRY: MINE, "/tmp/x": b""}), "leads out"),
    "drive": (zipped({ENTRY: MINE, "C:\\x": b""}), "leads out"),
    "link": (zipped([(ENTRY, MINE), (unix("x", stat.S_IFLNK), "../secret")]), "is a link"),
    "device": (zipped([(ENTRY, MINE), (unix("x", stat.S_IFCHR), "")]), "device"),
    "twice": (zipped([(ENTRY, MINE), (f"./{ENTRY}", b"")]), "twice"),
    "file and folder": (zipped({ENTRY: MINE, "a": b"", "a/b": b""}), "twice"),
    "bomb": (forged({ENTRY: MINE, "zeros": b"0"}, SIZE, 4_000_000_000), "50 MB"),
    "zip bomb": (forged({"inner.zip": b"0"}, SIZE, 4_000_000_000), "250 MB"),
    "understated bomb": (forged({ENTRY: bytes(100_000)}, SIZE, 10), "damaged"),
    "understated to nothing": (forged({ENTRY: MINE}, SIZE, 0), "damaged"),
    "endless stream": (forged({ENTRY: MINE}, COMPRESSED_SIZE, 10**8), "damaged"),
    "bzip2": (zipped({ENTRY: MINE}, zipfile.ZIP_BZIP2), "compression method"),
    "password": (forged({ENTRY: MINE}, FLAGS, 1), "password"),
    "cut short": (zipped({ENTRY: MINE})[:-30], "damaged or is not a zip"),
    "empty": (zipped({}), "no files"),
    "entries": (b"PK\1\2" * (MAX_ZIP_ENTRIES + 1), "100,000 entries"),
    "many zips": (zipped({f"{n}.zip": zipped({}) for n in range(10)}), "more than 10 zips"),
    "nesting": (nested(4), "nested more than 3"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refused(case):
    data, message = REFUSED[case]
    with pytest.raises(Refusal, match=message):
        take(data)


def test_zips_nested_to_the_limit_are_opened():
    assert take(nested(3)).contents == {ENTRY: MINE}


def test_names_as_other_tools_write_them():
    data = zipped({"/": b"", ".\\hw\\rl_agent.py": MINE, "hw//XXkol.txt": b""})
    unflagged_utf8 = data.replace(b"XXkol", "úkol".encode())
    assert take(unflagged_utf8).contents == {ENTRY: MINE, "úkol.txt": b""}


def test_names_that_a_disk_may_reject_or_confuse_are_left_out():
    odd = ["x" * 256, "a?.txt", "Helper.py", "Data/x"]
    files = take(zipped(dict.fromkeys([ENTRY, "helper.py", "data", *odd], b"")))
    assert set(files.contents) == {ENTRY, "helper.py", "data"}
    assert "`Helper.py`" in files.notes[0]


@seeded
@given(st.lists(names, max_size=4))
def test_any_names_are_refused_or_can_be_written(paths):
    try:
        files = take(zipped([(ENTRY, MINE), *((path, b"x") for path in paths)]))
    except Refusal as refusal:
        assert str(refusal).isprintable()
        return
    assert files.contents[ENTRY] == MINE
    assert all(note.isprintable() for note in files.notes)
    assert len(set(map(folded, files.contents))) == len(files.contents)
    assert not any({"", ".", ".."} & set(path.split("/")) for path in files.contents)
    with tempfile.TemporaryDirectory() as folder:
        root = write(Path(folder), files.contents)
        stored = {p.relative_to(root).as_posix() for p in root.rglob("*") if p.is_file()}
    assert stored == set(files.contents)


@seeded
@given(st.integers(0, 220), st.integers(1, 255))
def test_a_flipped_byte_never_changes_the_agent(position, mask):
    data = bytearray(zipped({ENTRY: MINE, "data.txt": b"data"}))
    data[position % len(data)] ^= mask
    try:
        assert take(data).contents[ENTRY] == MINE
    except Refusal as refusal:
        assert str(refusal).isprintable()


@seeded
@given(st.lists(names, max_size=6))
def test_ids_are_distinct_and_safe(wanted):
    ids = unique_ids([(name, name) for name in wanted])
    assert len(set(map(folded, ids))) == len(wanted)
    for name in ids:
        assert name.isprintable() and not set(name) & set('<>:"/\\|?*')
        assert name == name.strip(". ") and 0 < len(name.encode()) < 128
        assert name.lower().partition(".")[0] != "con"
