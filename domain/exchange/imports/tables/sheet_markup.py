"""What a sheet's XML says beyond its values: formats, formulas without a result, merges and hiding."""

from array import array
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import product
from string import digits

from domain.exchange.imports.tables.cell_names import Area, column_index
from domain.exchange.imports.tables.workbook_parts import TRUE, WorkbookParts, xml_parser

UNCALCULATED = 0xFFFFFFFF  # stands where a cell's style would

_PIECE_BYTES = 64 * 1024

_Attributes = dict[str, str]


@dataclass(slots=True)
class Markup:
    # For each column that has any, each row's style plus one, or UNCALCULATED, or 0 for neither.
    marks: "defaultdict[int, array[int]]" = field(default_factory=lambda: defaultdict(lambda: array("I")))
    # The last row with such a formula, for each column that has one.
    uncalculated: dict[int, int] = field(default_factory=dict)
    merges: list[Area] = field(default_factory=list)
    hidden_rows: "array[int]" = field(default_factory=lambda: array("I"))
    hidden_columns: list[tuple[int, int]] = field(default_factory=list)  # the first and last of each run
    has_formulas: bool = False

    def mark(self, row: int, column: int, mark: int) -> None:
        marks = self.marks[column]
        if row >= len(marks):
            marks.frombytes(bytes(marks.itemsize * (row + 256 - len(marks))))
        if marks[row] != UNCALCULATED:
            marks[row] = mark


def read_markup(parts: WorkbookParts, sheet: str, styles: Collection[int]) -> Markup:
    reader = _Reader(styles, parts.awaits_calculation)
    with parts.open_sheet(sheet) as xml:
        while piece := xml.read(_PIECE_BYTES):
            reader.parser.Parse(piece)
    reader.parser.Parse(b"", True)
    return reader.markup


class _Reader:
    """Hears of texts and end tags only in a cell with a formula, since each call from the parser is dear."""

    def __init__(self, styles: Collection[int], awaits_calculation: bool) -> None:
        self.markup, self.parser = Markup(), xml_parser()
        self.parser.StartElementHandler = self._start
        self._marks = {str(style): style + 1 for style in styles}
        self._awaits_calculation = awaits_calculation
        # A row or cell may leave out where it is, and then follows the one before it.
        self._row, self._last_named, self._cells_since = 0, "", 0
        self._cell: _Attributes = {}
        self._formula: _Attributes = {}
        self._texts: list[str] = []
        self._has_result = False

    def _start(self, name: str, attributes: _Attributes) -> None:
        match name:
            case "c":
                self._cell = attributes
                if "r" in attributes:
                    self._last_named, self._cells_since = attributes["r"], 0
                else:
                    self._cells_since += 1
            case "v":
                if self._marks and (mark := self._marks.get(self._cell.get("s", "0"))):
                    self.markup.mark(*self._position(), mark)
            case "row":
                self._row = int(attributes.get("r", self._row + 1))
                self._last_named, self._cells_since = "", 0
                if _is_hidden(attributes, "ht"):
                    self.markup.hidden_rows.append(self._row)
            case "f":
                self._formula, self._texts, self._has_result = attributes, [], False
                self.parser.CharacterDataHandler = self._texts.append
                self.parser.EndElementHandler = self._end_after_formula
            case "col" if _is_hidden(attributes, "width"):
                self.markup.hidden_columns.append((int(attributes["min"]) - 1, int(attributes["max"]) - 1))
            case "mergeCell":
                self.markup.merges.append(Area.named(attributes["ref"]))
            case _ if ":" in name:
                self._start(name.partition(":")[2], attributes)

    def _end_after_formula(self, name: str) -> None:
        match name.rpartition(":")[2]:
            case "f":
                self._texts.clear()
            case "v":
                value = "".join(self._texts).strip()
                if self._awaits_calculation:
                    self._has_result = value not in ("", "0", "0.0")
                else:
                    self._has_result = value != "" or self._cell.get("t") == "str"
            case "is":
                self._has_result = True
            case "c":
                self.parser.CharacterDataHandler = self.parser.EndElementHandler = None
                self.markup.has_formulas = True
                if not self._has_result:
                    self._mark_uncalculated()

    def _mark_uncalculated(self) -> None:
        area = Area(*self._position(), *self._position())
        if self._formula.get("t") == "array":  # its other cells hold no formula of their own
            area = Area.named(self._formula["ref"])
        for row, column in product(range(area.top, area.bottom + 1), range(area.left, area.right + 1)):
            self.markup.mark(row, column, UNCALCULATED)
            self.markup.uncalculated[column] = row

    def _position(self) -> tuple[int, int]:
        letters = self._last_named.rstrip(digits)
        return int(self._last_named[len(letters) :] or self._row), column_index(letters) + self._cells_since


def _is_hidden(attributes: _Attributes, size: str) -> bool:
    return attributes.get("hidden") in TRUE or float(attributes.get(size) or 1) == 0
