"""A sheet's rows as its user sees them: the parser's values, corrected by the sheet's markup."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from python_calamine import CalamineSheet, CellError

from domain.exchange.imports.tables.cell_formats import CodeFormat, Format
from domain.exchange.imports.tables.cell_names import Area
from domain.exchange.imports.tables.sheet_markup import UNCALCULATED, Markup
from domain.exchange.imports.tables.workbook import NO_RESULT, Remarks
from domain.exchange.imports.values.cells import MAX_EXACT, PADDING, Cell, Row, normalized


def plain_rows(sheet: CalamineSheet) -> Iterator[Row]:
    """Rows come from the top of the sheet, but cells from the first column in use."""
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows, 1):
        # Nearly every cell is plain text or a finite number, so they are worth a short cut.
        yield (
            number,
            [
                value.strip(PADDING)
                if type(value) is str and value.isascii()
                else value
                if type(value) is float and value - value == 0
                else _cell(value)
                for value in values
            ],
        )


def _cell(value: object) -> Cell:
    if isinstance(value, str):
        return normalized(value).strip(PADDING)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float | int):
        return float(value) if math.isfinite(value) else "#NUM!"
    if isinstance(value, CellError):
        return value.value
    return str(value)  # dates and times, in ISO 8601


class ShownRows:
    """The rows that are not empty, each with what only its columns' fields can settle."""

    def __init__(self, sheet: CalamineSheet, markup: Markup, formats: Mapping[int, Format]) -> None:
        assert sheet.start and sheet.end
        self._markup, self._formats = markup, formats
        self._rows = plain_rows(sheet)
        self.left, self._right = sheet.start[1], sheet.end[1]
        if extra := markup.uncalculated:  # the parser takes those for empty, and may leave them out
            before, after = max(self.left - min(extra), 0), max(max(extra) - self._right, 0)
            below = max(max(extra.values()) - sheet.end[0] - 1, 0)
            if before or after or below:
                self._rows = _widened(self._rows, sheet.width, before, after, below)
                self.left, self._right = self.left - before, self._right + after

    def __iter__(self) -> Iterator[tuple[int, list[Cell], Remarks]]:
        markup, left = self._markup, self.left
        columns = [(at - left, marks) for at, marks in markup.marks.items() if left <= at <= self._right]
        merges = _Merges(markup.merges, left, self._right)
        hidden_rows = iter(sorted(markup.hidden_rows))
        hidden = 0
        for number, cells in self._rows:
            remarks: Remarks = {}
            for index, marks in columns:
                if number < len(marks) and (mark := marks[number]):
                    self._correct(cells, index, mark, remarks)
            if markup.merges:
                merges.fill(number, cells, remarks)
            while hidden < number:
                hidden = next(hidden_rows, 1 << 32)
            if hidden == number:
                remarks["hidden"] = True
            if cells.count("") < len(cells):
                yield number, cells, remarks

    def _correct(self, cells: list[Cell], index: int, mark: int, remarks: Remarks) -> None:
        value = cells[index]
        if mark == UNCALCULATED:
            cells[index] = NO_RESULT
        elif isinstance(value, float) and (found := self._formats.get(mark - 1)):
            if not isinstance(found, CodeFormat):
                cells[index] = value * 100
            elif 0 <= value < MAX_EXACT and value.is_integer():
                cells[index] = found.spell(int(value))
                remarks.setdefault("numbers", []).append((index, value))


def _widened(rows: Iterable[Row], width: int, before: int, after: int, below: int) -> Iterator[Row]:
    empty: list[Cell] = [""]
    for number, cells in enumerate(chain((row[1] for row in rows), repeat(empty * width, below)), 1):
        yield number, empty * before + cells + empty * after


class _Merge(NamedTuple):
    bottom: int
    first: int  # among a row's cells
    covered: range
    value: Cell
    held: float | None  # if the value is spelled as a code
    remark: tuple[int, int, int, int]


class _Merges:
    """Repeats a merged value down its first column, in the rows that have something of their own."""

    def __init__(self, areas: list[Area], left: int, right: int) -> None:
        self._coming = sorted((area for area in areas if left <= area.left <= right), reverse=True)
        self._left, self._right = left, right
        self._open: list[_Merge] = []

    def fill(self, number: int, cells: list[Cell], remarks: Remarks) -> None:
        above = [merge for merge in self._open if merge.bottom >= number]
        self._open = above.copy()
        for merge in above:
            _clear(merge.covered, cells, remarks)
        while self._coming and self._coming[-1].top <= number:
            merge = self._begin(self._coming.pop(), cells, remarks)
            self._open.append(merge)
            _clear(merge.covered[1:], cells, remarks)
            if len(merge.covered) > 1 and merge.value != "":
                remarks.setdefault("merges", []).append(merge.remark)
        for _, first, _, value, held, remark in above if above and cells.count("") < len(cells) else ():
            if value != "":
                cells[first] = value
                remarks.setdefault("merges", []).append(remark)
                if held is not None:
                    remarks.setdefault("numbers", []).append((first, held))

    def _begin(self, area: Area, cells: list[Cell], remarks: Remarks) -> _Merge:
        first, last = area.left - self._left, min(area.right, self._right) - self._left
        held = dict(remarks["numbers"]).get(first) if "numbers" in remarks else None
        return _Merge(area.bottom, first, range(first, last + 1), cells[first], held, (*area,))


def _clear(indexes: range, cells: list[Cell], remarks: Remarks) -> None:
    """A covered cell can keep a value that nobody sees."""
    for index in indexes:
        cells[index] = ""
    if "numbers" in remarks:
        remarks["numbers"] = [each for each in remarks["numbers"] if each[0] not in indexes]
