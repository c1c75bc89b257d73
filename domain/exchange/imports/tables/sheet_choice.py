"""Which of a workbook's sheets holds the table."""

from typing import NamedTuple

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from domain.basics.checks import quoted
from domain.exchange.imports.errors import FileRefusal
from domain.exchange.imports.tables.header import HeaderFinder, top_rows
from domain.exchange.imports.tables.sheet_rows import plain_rows


class Choice(NamedTuple):
    sheet: CalamineSheet | None
    # The sheets that were passed over without the caller saying so.
    unread: list[str]
    hidden: list[str]


def choose_sheet(book: CalamineWorkbook, wanted: str | None, finder: HeaderFinder) -> Choice:
    """The sheet that was asked for, else the only one with known columns, else the only one with data."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted:
        for sheet in sheets:
            if sheet.name.strip().casefold() == wanted.strip().casefold():
                return Choice(book.get_sheet_by_name(sheet.name, load_merged_cells=False), [], [])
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
    return Choice(chosen, [sheet.name for sheet in filled if sheet is not chosen], hidden)


def _refusal(cause: str, names: list[str]) -> FileRefusal:
    message = f"{cause} Choose one: {', '.join(map(quoted, names))}."
    return FileRefusal(message, option="sheet", choices=names)
