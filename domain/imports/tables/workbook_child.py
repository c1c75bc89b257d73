"""The process that reads a workbook. It writes a JSON line for each row, or one for a refusal."""

import math
import os
import resource
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from domain.checks import quoted
from domain.imports.errors import FileRefusal
from domain.imports.fields import Subject
from domain.imports.tables.cell_formats import CellFormats
from domain.imports.tables.header import HeaderFinder, filled_cells, top_rows
from domain.imports.tables.workbook import MAX_CPU_SECONDS, MAX_MEMORY_MB
from domain.imports.values.cells import PADDING, Cell, Row, normalized


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))
    if sys.platform == "linux":  # macOS refuses a limit this low
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_MB << 20, MAX_MEMORY_MB << 20))
    descriptor, sheet, subject, mapped = orjson.loads(sys.stdin.buffer.read())
    path = Path(f"/dev/fd/{descriptor}")
    try:
        for row in filter(filled_cells, _rows(path, sheet, HeaderFinder(Subject[subject], mapped))):
            _send(row)
    except FileRefusal as refusal:
        _send({"message": str(refusal), "option": refusal.option, "choices": refusal.choices})
    except BaseException as error:  # a panic in the parser is no Exception
        if isinstance(error, MemoryError) or "Cell limit exceeded" in str(error):
            os.abort()  # as a failed allocation in the parser does
        _send({"message": "The file is damaged, or is not an XLSX workbook. Save it again as XLSX or CSV."})


def _send(message: object) -> None:
    sys.stdout.buffer.write(orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE))


def _rows(path: Path, sheet_name: str | None, finder: HeaderFinder) -> Iterator[Row]:
    book = CalamineWorkbook.from_path(path)
    sheet = _chosen_sheet(book, sheet_name, finder)
    if sheet is None or sheet.start is None:
        return
    formats = CellFormats(path, sheet.name)
    for number, cells in _unformatted_rows(sheet):
        formats.apply(number, cells, first_column=sheet.start[1])
        yield number, cells


def _unformatted_rows(sheet: CalamineSheet) -> Iterator[Row]:
    """Rows come from the top of the sheet, but cells from the first column in use."""
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows, 1):
        yield number, [_cell(value) for value in values]


def _chosen_sheet(book: CalamineWorkbook, wanted: str | None, finder: HeaderFinder) -> CalamineSheet | None:
    """The sheet that was asked for, else the only one with known columns, else the only one with data."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted:
        for sheet in sheets:
            if sheet.name.strip().casefold() == wanted.strip().casefold():
                return book.get_sheet_by_name(sheet.name, load_merged_cells=False)
        raise _sheet_refusal(f"The workbook has no sheet {quoted(wanted)}.", [sheet.name for sheet in sheets])
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in visible)
    filled = [sheet for sheet in loaded if sheet.height]
    known = [sheet for sheet in filled if finder.most_known(list(top_rows(_unformatted_rows(sheet))))]
    candidates = known or filled
    if len(candidates) > 1:
        raise _sheet_refusal("More than one sheet could hold the data.", [sheet.name for sheet in candidates])
    return candidates[0] if candidates else None


def _sheet_refusal(cause: str, names: list[str]) -> FileRefusal:
    message = f"{cause} Choose one with --sheet: {', '.join(map(quoted, names))}."
    return FileRefusal(message, option="sheet", choices=names)


def _cell(value: object) -> Cell:
    if isinstance(value, str):
        return (value if value.isascii() else normalized(value)).strip(PADDING)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float | int):
        return float(value) if math.isfinite(value) else "#NUM!"
    if isinstance(value, CellError):
        return value.value
    return str(value)  # dates and times, in ISO 8601


if __name__ == "__main__":
    main()
