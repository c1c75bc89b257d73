"""The process that reads a workbook. It writes JSON lines: the sheet and lists of its rows, or a refusal."""

import os
import resource
import sys
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import orjson
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from domain.basics.checks import quoted
from domain.exchange.imports.errors import FileRefusal
from domain.exchange.imports.fields import Subject
from domain.exchange.imports.tables.header import HeaderFinder, top_rows
from domain.exchange.imports.tables.sheet_markup import read_markup
from domain.exchange.imports.tables.sheet_rows import ShownRows, plain_rows
from domain.exchange.imports.tables.workbook import MAX_CPU_SECONDS, MAX_MEMORY_MB, Sheet
from domain.exchange.imports.tables.workbook_parts import WorkbookParts

_CELLS_IN_MESSAGE = 500


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The first limit ends it with a signal of its own, and the second would look like any other kill.
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS + 5))
    if sys.platform == "linux":  # macOS refuses a limit this low
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_MB << 20, MAX_MEMORY_MB << 20))
    descriptor, sheet, subject, mapped = orjson.loads(sys.stdin.buffer.read())
    path = Path(f"/dev/fd/{descriptor}")
    try:
        _send_sheet(path, sheet, HeaderFinder(Subject[subject], mapped))
    except FileRefusal as refusal:
        _send({"message": str(refusal), "option": refusal.option, "choices": refusal.choices})
    except BaseException as error:  # a panic in the parser is no Exception
        if isinstance(error, MemoryError) or "Cell limit exceeded" in str(error):
            os.abort()  # as a failed allocation in the parser does
        _send({"message": "The file is damaged, or is not an XLSX workbook. Save it again as XLSX or CSV."})


def _send(message: object) -> None:
    sys.stdout.buffer.write(orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE))


def _send_sheet(path: Path, wanted: str | None, finder: HeaderFinder) -> None:
    sheet, unread, hidden = _choose_sheet(CalamineWorkbook.from_path(path), wanted, finder)
    if sheet is None or sheet.start is None:
        return
    with ZipFile(path) as archive:
        parts = WorkbookParts(archive)
        formats = parts.formats()
        markup = read_markup(parts, sheet.name, formats)
    rows = ShownRows(sheet, markup, formats)
    stale = markup.has_formulas and parts.calculates_on_request
    _send(Sheet(sheet.name, rows.left, parts.counts_from_1904, stale, markup.hidden_columns, unread, hidden))
    coming = iter(rows)
    while some := list(islice(coming, max(_CELLS_IN_MESSAGE // sheet.width, 1))):
        _send(some)


class _Choice(NamedTuple):
    sheet: CalamineSheet | None
    # The sheets that were passed over without the caller saying so.
    unread: list[str]
    hidden: list[str]


def _choose_sheet(book: CalamineWorkbook, wanted: str | None, finder: HeaderFinder) -> _Choice:
    """The sheet that was asked for, else the only one with known columns, else the only one with data."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted:
        for sheet in sheets:
            if sheet.name.strip().casefold() == wanted.strip().casefold():
                return _Choice(book.get_sheet_by_name(sheet.name, load_merged_cells=False), [], [])
        raise _refusal(f"The workbook has no sheet {quoted(wanted)}.", [sheet.name for sheet in sheets])
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    hidden = [sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible]
    loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in visible)
    filled = [sheet for sheet in loaded if sheet.height]
    fitting = [sheet for sheet in filled if finder.could_fit(list(top_rows(plain_rows(sheet))))] or filled
    if len(fitting) > 1:
        raise _refusal("More than one sheet could hold the data.", [sheet.name for sheet in fitting])
    if hidden and not fitting:
        raise _refusal("Only hidden sheets could hold the data.", hidden)
    chosen = next(iter(fitting), None)
    return _Choice(chosen, [sheet.name for sheet in filled if sheet is not chosen], hidden)


def _refusal(cause: str, names: list[str]) -> FileRefusal:
    message = f"{cause} Choose one: {', '.join(map(quoted, names))}."
    return FileRefusal(message, option="sheet", choices=names)


if __name__ == "__main__":
    main()
