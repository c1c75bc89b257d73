"""Finding the table in a file: its format, its separator and its header row."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from domain.imports.cells import Row, shown
from domain.imports.csv_file import SEPARATORS, csv_rows
from domain.imports.errors import FileRefusal, past_limit
from domain.imports.fields import Subject, folded
from domain.imports.options import ImportOptions
from domain.imports.workbook import workbook_rows

MAX_FILE_BYTES = 200 * 1024 * 1024
MAX_COLUMNS = 1_000
_HEADER_WITHIN_ROWS = 30
_ZIP = b"PK\x03\x04"
_OFFICE_BINARY = b"\xd0\xcf\x11\xe0"  # also wraps an encrypted XLSX

IsHeader = Callable[[str], bool]


@dataclass(frozen=True, slots=True)
class Table:
    headers: list[str]
    width: int  # a row with more cells than this has slipped out of its columns
    rows: Iterator[Row]  # those below the header that are not empty


@contextmanager
def open_table(path: Path, subject: Subject, options: ImportOptions) -> Iterator[Table]:
    """The file's table. A refusal raised while it is open is given its headers."""
    mapped = {folded(header) for header in options.columns.values() if header}

    def is_header(text: str) -> bool:
        return folded(text) in mapped or subject.field(text) is not None

    with closing(_all_rows(path, options, is_header)) as all_rows:
        rows = filter(_is_filled, all_rows)
        top = list(islice(rows, _HEADER_WITHIN_ROWS))
        if not top:
            raise FileRefusal("The file is empty.")
        position = _header_position(top, is_header)
        header, below = top[position][1], top[position + 1 :]
        # Some programs end each row with a separator, but not the header.
        trailing = bool(below) and all(cells[len(header) :] == [""] for _, cells in below)
        headers = [shown(cell) for cell in header]
        try:
            yield Table(
                headers, len(header) + trailing, (row for row in chain(below, rows) if row[1] != header)
            )
        except FileRefusal as refusal:
            refusal.headers = [header for header in headers if header]
            raise


def _all_rows(path: Path, options: ImportOptions, is_header: IsHeader) -> Generator[Row, None, None]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise past_limit(f"The file is larger than the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
    with path.open("rb") as file:
        signature = file.read(4)
    if signature == _OFFICE_BINARY:
        raise FileRefusal(
            "The workbook is protected by a password, or is in the old XLS format. "
            "Save it as XLSX without a password, or as CSV."
        )
    if signature == _ZIP:
        return workbook_rows(path, options.sheet)

    def fit(separator: str) -> tuple[int, int]:
        top: list[Row] = []
        # If the right separator meets a fault, reading will meet it again and report it.
        with suppress(FileRefusal), closing(csv_rows(path, options.encoding, separator)) as rows:
            top.extend(islice(filter(_is_filled, rows), _HEADER_WITHIN_ROWS))
        return max((_known(row, is_header) for row in top), default=0), sum(map(_filled, top))

    return csv_rows(path, options.encoding, max(SEPARATORS, key=fit))


def _header_position(top: list[Row], is_header: IsHeader) -> int:
    """The row that names the most fields, or else the first that is wider than a title."""
    widest = max(map(_filled, top))
    if widest > MAX_COLUMNS:
        raise past_limit(f"The file has more than the limit of {MAX_COLUMNS:,} columns.")
    return top.index(max(top, key=lambda row: (_known(row, is_header), _filled(row) * 2 > widest)))


def _known(row: Row, is_header: IsHeader) -> int:
    count = sum(is_header(shown(cell)) for cell in row[1][:MAX_COLUMNS])
    return count if count > 1 else 0  # one may be a label in a title, or a value such as "unit"


def _filled(row: Row) -> int:
    return len(row[1]) - row[1].count("")


def _is_filled(row: Row) -> bool:
    return _filled(row) > 0
