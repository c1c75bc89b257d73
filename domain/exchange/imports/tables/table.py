"""Finding the table in a file: its format, its separator and its header row."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from domain.exchange.imports.errors import FileRefusal, Note, past_limit
from domain.exchange.imports.fields import Column, Subject
from domain.exchange.imports.options import ImportOptions
from domain.exchange.imports.tables.csv_file import SEPARATORS, csv_rows
from domain.exchange.imports.tables.header import HeaderFinder, filled_cells, top_rows
from domain.exchange.imports.tables.sheet_reading import SheetReading
from domain.exchange.imports.tables.workbook import Sheet, workbook_rows
from domain.exchange.imports.values.cells import Row, shown

MAX_FILE_BYTES = 200 * 1024 * 1024
_ZIP = b"PK\x03\x04"
_OFFICE_BINARY = b"\xd0\xcf\x11\xe0"  # also wraps an encrypted XLSX


@dataclass(frozen=True, slots=True)
class Table:
    headers: list[str]
    width: int  # a row with more cells than this has slipped out of its columns
    rows: Iterator[Row]  # those below the header that are not empty
    header_row: Row
    sheet: Sheet | None  # of a workbook

    def rows_for(self, columns: Sequence[Column], notes: list[Note]) -> Iterator[Row]:
        """The rows, with each of these columns as its field needs it. Adds to the notes as it ends."""
        if self.sheet is None:
            return self.rows
        return SheetReading(self.sheet, self.header_row, columns, notes).rows(self.rows)


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise past_limit(f"The file is larger than the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")


@contextmanager
def open_table(path: Path, subject: Subject, options: ImportOptions) -> Iterator[Table]:
    """The file's table. A refusal raised while it is open is given its headers."""
    finder = HeaderFinder(subject, options.columns.values())
    sheets: list[Sheet] = []
    with closing(_all_rows(path, options, finder, sheets.append)) as all_rows:
        rows = filter(filled_cells, all_rows)
        top = list(top_rows(rows))
        if not top:
            raise FileRefusal("The file is empty.")
        position = finder.position(top)
        header, below = top[position][1], top[position + 1 :]
        # Some programs end each row with a separator, but not the header.
        trailing = bool(below) and all(cells[len(header) :] == [""] for _, cells in below)
        headers = [shown(cell) for cell in header]
        try:
            data = (row for row in chain(below, rows) if row[1] != header)
            yield Table(headers, len(header) + trailing, data, top[position], next(iter(sheets), None))
        except FileRefusal as refusal:
            refusal.headers = [header for header in headers if header]
            raise


def _all_rows(
    path: Path, options: ImportOptions, finder: HeaderFinder, found: Callable[[Sheet], None]
) -> Generator[Row, None, None]:
    check_file_size(path.stat().st_size)
    with path.open("rb") as file:
        signature = file.read(4)
    if signature == _OFFICE_BINARY:
        raise FileRefusal(
            "The workbook is protected by a password, or is in the old XLS format. "
            "Save it as XLSX without a password, or as CSV."
        )
    if signature == _ZIP:
        return workbook_rows(path, options.sheet, finder, found)

    def fit(separator: str) -> tuple[int, int]:
        top: list[Row] = []
        # If the right separator meets a fault, reading will meet it again and report it.
        with suppress(FileRefusal), closing(csv_rows(path, options.encoding, separator)) as rows:
            top.extend(top_rows(rows))
        return finder.most_known(top), sum(map(filled_cells, top))

    return csv_rows(path, options.encoding, max(SEPARATORS, key=fit))
