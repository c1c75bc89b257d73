"""Turning the rows of one document or stock level into its input, or into problems."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from pydantic.alias_generators import to_snake

from db.model.codes import Reason
from domain.checks import quoted
from domain.documents.saving.inputs import DocumentInput, LineInput, StockInput
from domain.imports.entries import Entry
from domain.imports.errors import Problem, UnreadableCell
from domain.imports.fields import ATTRIBUTES, CONVERTED_ELSEWHERE, Field, Subject, folded
from domain.imports.mapping import FieldMapping
from domain.imports.values.cells import Cell, Row, shown
from domain.imports.values.notation import Notation
from domain.limits import LINES_IN_DOCUMENT

MAX_DOCUMENT_BYTES = 16 * 1024 * 1024

T = TypeVar("T")
Values = dict[str, Any]  # by the name of the input's argument


class _Source(NamedTuple):
    position: int  # in a row that holds only the mapped cells
    argument: str
    read: Callable[[Cell, str], object]
    choice: str
    field: Field


class _Part:
    """The columns and constants of a line, or of what is above the lines."""

    def __init__(
        self,
        subject: Subject,
        mapping: FieldMapping,
        choices: Mapping[Notation, str],
        *,
        of_line: bool,
    ) -> None:
        self.sources = [
            _Source(position, _argument(field.name), field.format.read, _choice(field, choices), field)
            for position, field in enumerate(column.field for column in mapping.columns)
            if field.of_line == of_line
        ]
        self.constants = {
            _argument(name): value
            for name, value in mapping.constants.items()
            if (field := subject.field(name)) and field.of_line == of_line
        }
        self.required = {
            _argument(field.name): field.name
            for field in subject.fields
            if field.required and field.of_line == of_line
        }
        arguments = dict.fromkeys([*(source.argument for source in self.sources), *self.constants])
        self.nested = [argument for argument in arguments if "." in argument]

    def take_nested(self, values: Values) -> Values:
        """Removes the attributes, or the totals converted elsewhere, and returns them by their own names."""
        return {name.partition(".")[2]: values.pop(name) for name in self.nested if name in values}


class Assembler:
    """Reads rows of mapped cells. A row that slipped out of its columns has one more cell, saying so."""

    def __init__(self, subject: Subject, mapping: FieldMapping, choices: Mapping[Notation, str]) -> None:
        self._key = subject.key
        self._head = _Part(subject, mapping, choices, of_line=False)
        self._line = _Part(subject, mapping, choices, of_line=True)
        self._headers = {folded(column.field.name): column.header for column in mapping.columns}
        self._width = len(mapping.columns)
        self._faults: list[tuple[int, str, str, Reason]] = []

    def document(self, rows: list[Row], complete: bool) -> Entry[DocumentInput]:
        head, field_rows = self._read_head(rows)
        if not complete:
            limits = f"{LINES_IN_DOCUMENT:,} lines or {MAX_DOCUMENT_BYTES >> 20} MB"
            self._fault(rows[0][0], "", f"The document is past the limit of {limits}.", Reason.LIMIT_EXCEEDED)
        lines = self._read_lines(rows) if complete else []
        document = None
        if not self._faults:
            attributes = self._head.take_nested(head)
            document = DocumentInput.from_flat(
                **head, attributes=attributes, lines=[LineInput(**line) for line in lines]
            )
        return self._entry(document, head, rows, field_rows)

    def stock_level(self, rows: list[Row], complete: bool) -> Entry[StockInput]:
        head, field_rows = self._read_head(rows[:1])
        # Two amounts may be meant as a sum or as a correction. A file without amounts only lists items.
        for number, _ in rows[1:] if folded("onHand") in self._headers else ():
            self._fault(number, "item", f"Row {rows[0][0]} also has this item. Give it once for each branch.")
        return self._entry(None if self._faults else StockInput(**head), head, rows, field_rows)

    def _read_head(self, rows: list[Row]) -> tuple[Values, dict[str, int]]:
        """Any of the rows may give a field, but those that do must agree."""
        values: Values = {}
        field_rows = {}
        for position, argument, read, choice, field in self._head.sources:
            first: Cell = ""
            last: Cell = ""
            for number, cells in rows:
                cell = cells[position]
                if (
                    cell == ""
                    and argument == self._key
                    and last != ""
                    and argument not in self._head.constants
                ):
                    self._fault(
                        number, field.name, f"The cell is empty, but every row needs its {field.name}."
                    )
                if cell == "" or cell == last:
                    continue
                last = cell
                try:
                    value = read(cell, choice)
                except UnreadableCell as error:
                    self._fault(number, field.name, str(error))
                    continue
                if argument not in values:
                    values[argument], field_rows[field.name], first = value, number, cell
                elif value != values[argument]:
                    earlier = f"{quoted(shown(first))} in row {field_rows[field.name]}"
                    message = (
                        f"{quoted(shown(cell))} differs from {earlier}. A document has one {field.name}."
                    )
                    self._fault(number, field.name, message)
            if last != "":
                values.setdefault(argument, None)  # unreadable, which is not also missing
        values = self._head.constants | values
        self._require(self._head, values, rows[0][0])
        return values, field_rows

    def _read_lines(self, rows: list[Row]) -> list[Values]:
        part = self._line
        lines = []
        for number, cells in rows:
            values: Values = part.constants.copy()
            for position, argument, read, choice, field in part.sources:
                if (cell := cells[position]) != "":
                    try:
                        values[argument] = read(cell, choice)
                    except UnreadableCell as error:
                        values[argument] = None
                        self._fault(number, field.name, str(error))
            self._require(part, values, number)
            if part.nested:
                values["converted_elsewhere"] = tuple(part.take_nested(values).items())
            lines.append(values)
        numbered = any("line" in line for line in lines)
        for position, line in enumerate(lines):
            if numbered and "line" not in line:
                self._fault(
                    rows[position][0], "line", "Other lines of the document have a number, but not this."
                )
            line["number"] = line.pop("line", position + 1)
        return lines

    def _require(self, part: _Part, values: Values, row: int) -> None:
        for argument in part.required:
            if argument not in values:
                name = part.required[argument]
                self._fault(row, name, f"The cell is empty, but {name} is required.")

    def _fault(self, row: int, field: str, message: str, code: Reason = Reason.INVALID_INPUT) -> None:
        self._faults.append((row, field, message, code))

    def _entry(self, value: T | None, head: Values, rows: list[Row], field_rows: dict[str, int]) -> Entry[T]:
        name = head.get(self._key)
        # What else is wrong in a slipped row only follows from that.
        slipped = {number: shown(cells[-1]) for number, cells in rows if len(cells) > self._width}
        problems = [Problem(number, None, name, message) for number, message in slipped.items()]
        for row, field, message, code in self._faults:
            if row not in slipped:
                problems.append(Problem(row, self._headers.get(folded(field)), name, message, code))
        self._faults.clear()
        problems.sort(key=lambda problem: problem.row)
        return Entry(
            None if problems else value, name, problems, [row[0] for row in rows], self._headers, field_rows
        )


def _choice(field: Field, choices: Mapping[Notation, str]) -> str:
    return choices[field.format.notation] if field.format.notation else ""


def _argument(name: str) -> str:
    if name.startswith((f"{ATTRIBUTES}.", f"{CONVERTED_ELSEWHERE}.")):
        return name
    return to_snake(name)
