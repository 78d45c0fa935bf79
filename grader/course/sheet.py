"""CSV files as spreadsheets save them, and as spreadsheets can safely open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from grader.core.errors import UsageError
from grader.core.phrases import listed, quoted

T = TypeVar("T")
Columns = Mapping[str, Sequence[str]]
"""For each column, the headings that it may have, best first, as `heading_key` spells them."""

_DELIMITERS = ",;\t"
_HEADER_WITHIN = 20  # rows
_MAX_BYTES = 50_000_000
_NUMBER = re.compile(r"[+-]?([0-9]{1,9}([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?0?[0-9])?")
_SPACES = re.compile("[\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}]")
_FORMULA_START = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Row:
    """A row below the header. `number` is the one that a spreadsheet shows beside it."""

    path: Path
    number: int
    cells: tuple[str, ...]
    positions: Mapping[str, int]

    def text(self, column: str) -> str:
        """The cell without padding or `as_text`'s apostrophe; empty if there is no such column."""
        cell = self.cells[self.positions[column]] if column in self.positions else ""
        cell = _SPACES.sub(" ", cell).strip()
        return cell[1:] if cell[:1] == "'" and cell[1:].startswith(_FORMULA_START) else cell

    def parsed(self, column: str, parse: Callable[[str], T]) -> T | None:
        """The parsed cell, or None if it is empty. `parse` explains itself with `ValueError`."""
        if not (text := self.text(column)):
            return None
        try:
            return parse(text)
        except ValueError as error:
            raise self.error(f"{column} {quoted(text)} {error}") from None

    def error(self, problem: str) -> UsageError:
        return UsageError(f"{self.path}, row {self.number}: {problem}.")


@dataclass(frozen=True)
class Sheet:
    """A header and the rows below it that hold anything, each as wide as the header."""

    path: Path
    header: tuple[str, ...]
    positions: Mapping[str, int]
    rows: tuple[Row, ...]

    def require(self, *columns: str) -> None:
        """Insist on at least one of these columns."""
        if not any(column in self.positions for column in columns):
            wanted = " or ".join(map(quoted, columns))
            found = listed(filter(None, self.header), most=20)
            raise UsageError(f"{self.path} has no column {wanted}. Its columns are {found}.")


def read_sheet(path: Path, columns: Columns) -> Sheet:
    """Read a CSV whose header is the row, under any delimiter, that names the most `columns`."""
    text = _read_text(path)
    delimiter, start = _find_header(path, text, columns)
    header, *body = _records(path, text, delimiter)[start:]
    while not header[-1].strip():
        header.pop()
    positions = _positions(path, header, columns)
    rows = [
        _fitted(Row(path, number, tuple(cells), positions), len(header))
        for number, cells in enumerate(body, start + 2)
        if any(map(str.strip, cells))
    ]
    return Sheet(path, tuple(header), positions, tuple(rows))


def heading_key(heading: str) -> str:
    """Lower-case words, so that `Manual_Points` is `manual points`."""
    return " ".join(re.findall(r"[^\W_]+", heading.casefold()))


def parse_number(text: str) -> float:
    """A number with a decimal point or comma. Points never need a thousands separator."""
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    if not _NUMBER.fullmatch(text):
        raise ValueError("is not a number")
    return float(text.replace(",", "."))


def as_text(text: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_START) else text


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    """Comma-separated text with LF line ends."""
    out = io.StringIO()
    plain = csv.writer(out, lineterminator="\n")
    guarded = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in rows:
        # Where the list separator is a semicolon, what follows one would start a new cell.
        (guarded if re.search(r"[;\t\r]", "".join(row)) else plain).writerow(row)
    return out.getvalue()


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise UsageError(f"{path} is larger than the limit of {_MAX_BYTES // 10**6} MB.")
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError:
        raise UsageError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from None


def _reader(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    padded = f'{delimiter} "' in text  # otherwise spaces stay, for exports to write back
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=padded, strict=strict)


def _find_header(path: Path, text: str, columns: Columns) -> tuple[str, int]:
    known = {heading for headings in columns.values() for heading in headings}
    opening = text[: csv.field_size_limit()]
    hits = {}
    for delimiter in _DELIMITERS:
        rows = islice(_reader(opening, delimiter, strict=False), _HEADER_WITHIN)
        for index, row in enumerate(rows):
            hits[delimiter, index] = len(known.intersection(map(heading_key, row))), len(row)
    if not any(count for count, _ in hits.values()):
        raise UsageError(
            f"{path} has no header row with columns such as {listed(islice(columns, 4))}."
        )
    return max(hits, key=hits.__getitem__)


def _records(path: Path, text: str, delimiter: str) -> list[list[str]]:
    records = []
    try:
        for record in _reader(text, delimiter, strict=True):
            records.append(record)
    except csv.Error as error:
        raise UsageError(
            f"{path}, row {len(records) + 1}: a quotation mark is out of place ({error})."
        ) from None
    return records


def _positions(path: Path, header: list[str], columns: Columns) -> dict[str, int]:
    keys = [heading_key(heading) for heading in header]
    positions = {}
    for column, headings in columns.items():
        if heading := next((heading for heading in headings if heading in keys), None):
            if keys.count(heading) > 1:
                raise UsageError(f"{path} has two columns headed {quoted(heading)}.")
            positions[column] = keys.index(heading)
    return positions


def _fitted(row: Row, width: int) -> Row:
    if extra := next(filter(str.strip, row.cells[width:]), None):
        raise row.error(
            f"{quoted(extra)} is under no heading. Put a value that holds a comma in quotes"
        )
    cells = row.cells[:width] + ("",) * (width - len(row.cells))
    return Row(row.path, row.number, cells, row.positions)
