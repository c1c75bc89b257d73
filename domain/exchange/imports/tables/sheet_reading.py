"""Reading a sheet's rows once its columns have fields: each cell is read right, refused or noted."""

import re
from collections.abc import Iterable, Iterator, Sequence

from domain.basics.checks import quoted
from domain.exchange.imports.errors import FileRefusal, Note
from domain.exchange.imports.fields import DATE, MOMENT, NUMBER, PERCENTAGE, PRICE, TEXT, WHOLE_NUMBER, Column
from domain.exchange.imports.tables.cell_names import Area, cell_name, column_letters
from domain.exchange.imports.tables.workbook import NO_RESULT, Remarks, Sheet
from domain.exchange.imports.values.cells import Cell, Row, shown

_DAYS_BEFORE_1904 = 1_462
_DAY_COUNT = re.compile(r"\d{5}(?:[.,]\d+)?")
_LISTED = 20


class SheetReading:
    def __init__(self, sheet: Sheet, header: Row, columns: Sequence[Column], notes: list[Note]) -> None:
        self._sheet, self._header, self._notes = sheet, header, notes
        self._columns = {column.index: column for column in columns}
        self._key = next((column.index for column in columns if column.field.name == "number"), None)
        self._amounts = {column.index for column in columns if column.field.format in (NUMBER, PRICE)}
        self._document: Cell = ""
        self._document_row = 0  # where the present run of one document's rows began
        self._hidden: list[range] = []
        self._hidden_count = 0

    def rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Adds to the notes after the last row."""
        sheet, key = self._sheet, self._key
        dates = [at for at, column in self._columns.items() if column.field.format in (DATE, MOMENT)]
        headless = self._check_header()
        for number, cells in rows:
            remarks = sheet.remarks.pop(number, None)
            if NO_RESULT in cells and not self._has_values(number, cells):
                continue
            if key is not None and cells[key] != self._document and cells[key] != "":
                self._document, self._document_row = cells[key], number
            if remarks:
                self._follow(number, cells, remarks)
            for index, area in headless:
                if cells[index] != "" and cells[area.left - sheet.left] == "":
                    raise self._refusal(
                        f"Cell {self._name(number, index)}",
                        f"has no header of its own, since {area} are merged. Give each column one header.",
                    )
            for index in dates if sheet.counts_from_1904 else ():
                cells[index] = self._from_1904(number, index, cells[index])
            yield number, cells
        self._notes += self._noted()

    def _check_header(self) -> list[tuple[int, Area]]:
        """Returns the columns that share the header of one that is read."""
        number, cells = self._header
        if NO_RESULT in cells:
            raise self._no_result(number, cells.index(NO_RESULT))
        areas = map(Area._make, self._sheet.remarks.get(number, {}).get("merges", ()))
        return [
            (index, area)
            for area in areas
            if area.left - self._sheet.left in self._columns
            for index in self._indexes(area, cells)[1:]
        ]

    def _has_values(self, number: int, cells: list[Cell]) -> bool:
        """A formula without a result is harmless only in a column that is not read."""
        index = 0
        for _ in range(cells.count(NO_RESULT)):
            index = cells.index(NO_RESULT, index)
            if index in self._columns:
                raise self._no_result(number, index)
            cells[index] = ""
        return cells.count("") < len(cells)

    def _follow(self, number: int, cells: list[Cell], remarks: Remarks) -> None:
        for index, held in remarks.get("numbers", ()):
            if index in self._columns and self._columns[index].field.format is not TEXT:
                cells[index] = held  # what shows as "12 pcs" is a quantity of 12
        for top, left, bottom, right in remarks.get("merges", ()):
            if left < right or left - self._sheet.left in self._amounts:
                self._check_merge(number, cells, Area(top, left, bottom, right))
        if "hidden" in remarks:
            self._hidden_count += 1
            if self._hidden and self._hidden[-1].stop == number:
                self._hidden[-1] = range(self._hidden[-1].start, number + 1)
            elif len(self._hidden) <= _LISTED:
                self._hidden.append(range(number, number + 1))

    def _check_merge(self, number: int, cells: list[Cell], area: Area) -> None:
        """A rate or a text holds for each row that it spans. An amount could be each one's, or their sum."""
        first, *others = self._indexes(area, cells)
        doubt = None
        if area.top < number and first in self._amounts:
            column = self._columns[first]
            is_given_once = not column.field.of_line and 0 < self._document_row <= area.top
            doubt = None if is_given_once else f"whether {quoted(column.header)} is for each row or for all"
        for other in filter(None, map(self._columns.get, others)):
            if other.field.format in (NUMBER, PRICE, PERCENTAGE, WHOLE_NUMBER) and _is_figure(cells[first]):
                doubt = f"whether their value is also for {quoted(other.header)}"
        if doubt:
            advice = "Unmerge them, and give each cell its own value."
            raise self._refusal(f"Cells {area}", f"are merged, which leaves open {doubt}. {advice}")

    def _from_1904(self, number: int, index: int, cell: Cell) -> Cell:
        """The parser converts only the cells that are formatted as dates."""
        if not _DAY_COUNT.fullmatch(shown(cell)):
            return cell
        if isinstance(cell, float):
            return cell + _DAYS_BEFORE_1904
        raise self._refusal(
            f"Cell {self._name(number, index)}",
            f"holds {quoted(cell)} as text, in a workbook that counts days from 1904. "
            "It could mean two dates four years apart. Write it like 2026-03-31.",
        )

    def _noted(self) -> Iterator[Note]:
        sheet = self._sheet
        if self._hidden:
            runs = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in self._hidden]
            message = (
                f"Hidden rows are read like the others. There are {self._hidden_count:,}: {_listed(runs)}."
            )
            yield Note(self._hidden[0][0], None, message)
        for index, column in self._columns.items():
            if any(first <= index + sheet.left <= last for first, last in sheet.hidden_columns):
                letters = column_letters(index + sheet.left)
                yield Note(None, column.header, f"Column {letters} is hidden, and is read like the others.")
        for names, which in ((sheet.unread_sheets, "other"), (sheet.hidden_sheets, "hidden")):
            if names:
                others = _listed([quoted(name) for name in names])
                yield Note(
                    None, None, f"Only the sheet {quoted(sheet.name)} is read, and no {which} one: {others}."
                )
        if sheet.may_be_stale:
            yield Note(
                None, None, "The workbook calculates only on request, so its results may be out of date."
            )

    def _indexes(self, area: Area, cells: list[Cell]) -> range:
        return range(area.left - self._sheet.left, min(area.right + 1 - self._sheet.left, len(cells)))

    def _name(self, number: int, index: int) -> str:
        return cell_name(number, index + self._sheet.left)

    def _no_result(self, number: int, index: int) -> FileRefusal:
        return self._refusal(
            f"Cell {self._name(number, index)}",
            "has a formula that was never calculated. Open the workbook in a spreadsheet program, "
            "recalculate all of it (Ctrl+Alt+F9 in Excel, Ctrl+Shift+F9 in LibreOffice), and save it.",
        )

    def _refusal(self, cells: str, complaint: str) -> FileRefusal:
        return FileRefusal(f"{cells} of the sheet {quoted(self._sheet.name)} {complaint}")


def _is_figure(cell: Cell) -> bool:
    return isinstance(cell, float) or not any(map(str.isalpha, cell))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_LISTED]) + (" and more" if len(names) > _LISTED else "")
