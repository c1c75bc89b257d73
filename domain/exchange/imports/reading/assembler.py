"""Reading the cells of one document, stock level or account into values, or into problems."""

import datetime as dt
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from db.model.codes import Reason
from db.model.setup import CompanyRow
from domain.basics.checks import quoted
from domain.basics.patch import Changes
from domain.basics.wording import in_words
from domain.documents.saving.inputs import StockInput
from domain.exchange.imports.entries import Entry
from domain.exchange.imports.errors import Problem, UnreadableCell
from domain.exchange.imports.fields import DATE, MOMENT, PRICE, Field, Subject, folded
from domain.exchange.imports.layouts.layout import Chosen, Setup
from domain.exchange.imports.reading.mapping import FieldMapping
from domain.exchange.imports.reading.survey import Findings
from domain.exchange.imports.values.cells import Cell, Row, shown
from domain.exchange.imports.values.currency_signs import contradicts, split_currency
from domain.exchange.imports.values.dates import read_local_date
from domain.exchange.imports.values.numbers import read_fraction

_REMEMBERED_CELLS = 1_024

T = TypeVar("T")
Values = dict[str, Any]  # by the name of the input's argument; None where the cell is unreadable


class _Source(NamedTuple):
    position: int  # in a row that holds only the mapped cells
    argument: str
    read: Callable[[Cell, str], Any]
    choice: str
    field: Field
    joins: bool


def _reader(field: Field, *, is_fraction: bool) -> Callable[[Cell, str], Any]:
    """A column's numbers and dates repeat, so each is read once."""
    read = read_fraction if is_fraction else field.format.read
    return lru_cache(maxsize=_REMEMBERED_CELLS)(read) if field.format.notation else read


class _FieldGroup:
    """The columns and constants of a line, or of what is above the lines."""

    def __init__(self, subject: Subject, mapping: FieldMapping, findings: Findings, *, of_line: bool) -> None:
        self.sources = [
            _Source(
                position,
                field.argument,
                _reader(field, is_fraction=position in findings.fractions),
                findings.choices[field.format.notation] if field.format.notation else "",
                field,
                column.joins,
            )
            for position, column in enumerate(mapping.columns)
            if (field := column.field).of_line == of_line
        ]
        self.constants = {
            fixed.argument: value
            for name, value in mapping.constants.items()
            if (fixed := subject.field(name)) and fixed.of_line == of_line
        }
        self.required = [
            (field.argument, stand_in.argument if stand_in else "", field.name)
            for field in subject.fields
            if field.required and field.of_line == of_line
            for stand_in in [subject.field(field.stand_in or "")]
        ]
        arguments = dict.fromkeys([*(source.argument for source in self.sources), *self.constants])
        self.nested = [argument for argument in arguments if "." in argument]

    def take_nested(self, values: Values) -> Values:
        """Removes the attributes, or the totals converted elsewhere, and returns them by their own names."""
        return {name.partition(".")[2]: values.pop(name) for name in self.nested if name in values}


class Assembler:
    """Reads rows of mapped cells, and collects their faults until `entry` is called."""

    def __init__(
        self, subject: Subject, mapping: FieldMapping, findings: Findings, layout: Chosen, setup: Setup
    ) -> None:
        self.head = _FieldGroup(subject, mapping, findings, of_line=False)
        self.line = _FieldGroup(subject, mapping, findings, of_line=True)
        self.mapping, self.shop = mapping, layout.shop
        # The arguments for which its user has named a column, or none.
        self.chosen = {each.argument for each in map(subject.field, layout.options.columns) if each}
        self.faults: list[tuple[int, str, str, Reason]] = []
        self._subject, self._prefix = subject, layout.options.number_prefix
        self._headers = {folded(column.field.name): column.header for column in reversed(mapping.columns)}
        self._first_row_decides = bool(layout.shop and layout.shop.first_row_decides)
        self._ships_by_row = bool(layout.shop and layout.shop.ships_by_row)
        self._company, self._usual_zone = lru_cache(maxsize=64)(setup.company), setup.time_zone
        self._days = [source for source in self.head.sources if source.field.format is DATE]
        self._signed = [(at, mapping.columns[at].field.name) for at in sorted(findings.signed)]

    def stock_level(self, rows: list[Row], complete: bool) -> Entry[StockInput]:
        head, field_rows = self.read_head(rows[:1])
        # Two amounts may be meant as a sum or as a correction. A file without amounts only lists items.
        for number, _ in rows[1:] if folded("onHand") in self._headers else ():
            self.fault(number, "item", f"Row {rows[0][0]} also has this item. Give it once for each branch.")
        return self.entry(None if self.faults else StockInput(**head), head, rows, field_rows)

    def account(self, rows: list[Row], complete: bool) -> Entry[Changes]:
        """An empty cell clears its field. An account may come again, as it does in a file of orders."""
        head, field_rows = self.read_head(rows)
        cleared = {field.argument: None for field in self._subject.fields if field.name in self.mapping.given}
        return self.entry(cleared | head, head, rows, field_rows)

    def read_head(self, rows: list[Row]) -> tuple[Values, dict[str, int]]:
        """Any of the rows may give a field, but those that do must agree."""
        values: Values = {}
        field_rows: dict[str, int] = {}
        for source in self.head.sources:
            position, argument, read, choice, field, joins = source
            if argument in values and not joins:
                continue
            first: Cell = ""
            last: Cell = ""
            kept = None
            for number, cells in rows:
                cell = cells[position]
                if cell == "" or cell == last:
                    continue
                last = cell
                try:
                    value = read(cell, choice)
                except UnreadableCell as error:
                    self.fault(number, field.name, str(error))
                    last = cell if len(rows) == 1 else " "  # so that each row with this cell is listed
                    continue
                # Some shops fill the order's amounts with zeros on all rows but one.
                if kept is None or (not kept and value and field.format is PRICE):
                    kept, field_rows[field.name], first = value, number, cell
                    if self._first_row_decides and not (self._ships_by_row and argument == "delivery_date"):
                        break
                # A document has changed when any of its rows has, and is shipped when all are.
                elif field.format is MOMENT or (self.shop and argument == "delivery_date"):
                    if value > kept:
                        kept, field_rows[field.name] = value, number
                elif value != kept and (value or field.format is not PRICE):
                    earlier = f"{quoted(shown(first))} in row {field_rows[field.name]}"
                    name = in_words(field.name)
                    message = f"{quoted(shown(cell))} differs from {earlier}. Its rows share one {name}."
                    self.fault(number, field.name, message)
            if last != "":
                values[argument] = _joined(values[argument], kept, field) if argument in values else kept
        values = self.head.constants | values
        if self._prefix and values.get("number"):
            values["number"] = f"{self._prefix}{values['number']}"
        self.require(self.head, values, rows[0][0])
        return values, field_rows

    def check_currency(self, head: Values, rows: list[Row]) -> None:
        """An amount that names its currency must name its document's."""
        currency = (head.get("currency") or "").upper()
        for position, name in self._signed if currency else ():
            for number, cells in rows:
                if contradicts(split_currency(cell := shown(cells[position]))[0], currency):
                    self.fault(number, name, f"{quoted(cell)} is not in the document's currency, {currency}.")

    def company(self, head: Values) -> CompanyRow:
        return self._company(head.get("company"))

    def local_days(self, head: Values, rows: list[Row], field_rows: dict[str, int]) -> dict[str, dt.date]:
        """The dates of `head`, in its company's time zone."""
        zone = self.company(head).time_zone or self._usual_zone
        days: dict[str, dt.date] = {}
        for position, argument, _, order, field, _ in self._days:
            if field.name in field_rows and argument not in days:
                cell = next(cells[position] for number, cells in rows if number == field_rows[field.name])
                if cell != "":
                    days[argument] = read_local_date(cell, order, zone)
        return days

    def delivery_days(self, head: Values, rows: list[Row]) -> dict[int, dt.date]:
        """By row, in its company's time zone."""
        zone = self.company(head).time_zone or self._usual_zone
        days: dict[int, dt.date] = {}
        has_row_days = self._ships_by_row or not self._first_row_decides
        for position, argument, _, order, _, _ in self._days if has_row_days else ():
            for number, cells in rows if argument == "delivery_date" else ():
                if cells[position] != "" and number not in days:
                    with suppress(UnreadableCell):  # reading the head has told of it
                        days[number] = read_local_date(cells[position], order, zone)
        return days

    def read_line(self, number: int, cells: Sequence[Cell]) -> Values:
        values: Values = {}
        for position, argument, read, choice, field, joins in self.line.sources:
            if (cell := cells[position]) != "":
                try:
                    value = read(cell, choice)
                except UnreadableCell as error:
                    value = None
                    self.fault(number, field.name, str(error))
                if argument not in values:
                    values[argument] = value
                elif joins:
                    values[argument] = _joined(values[argument], value, field)
        return self.line.constants | values if self.line.constants else values

    def require(self, group: _FieldGroup, values: Values, row: int) -> None:
        for argument, stand_in, name in group.required:
            if argument not in values and stand_in not in values:
                self.fault(row, name, f"The cell is empty, but {in_words(name)} is required.")

    def fault(self, row: int, field: str, message: str, code: Reason = Reason.INVALID_INPUT) -> None:
        self.faults.append((row, field, message, code))

    def take_faults(self, fields: Collection[str]) -> list[str]:
        """Removes those in these fields, and returns them in words."""
        taken = [fault for fault in self.faults if fault[1] in fields]
        self.faults = [fault for fault in self.faults if fault[1] not in fields]
        return list(dict.fromkeys(f"{self._headers[folded(each[1])]}: {each[2]}" for each in taken))

    def slipped(self, rows: list[Row]) -> dict[int, str]:
        """The rows that have slipped out of their columns, each with what is to be said of it."""
        width = len(self.mapping.columns)
        return {number: shown(cells[-1]) for number, cells in rows if len(cells) > width}

    def entry(self, value: T | None, head: Values, rows: list[Row], field_rows: dict[str, int]) -> Entry[T]:
        # What else is wrong in a slipped row only follows from that.
        name, slipped = head.get(self._subject.key), self.slipped(rows)
        problems = [Problem(number, None, name, message) for number, message in slipped.items()]
        for row, field, message, code in self.faults:
            if row not in slipped:
                problems.append(Problem(row, self._headers.get(folded(field)), name, message, code))
        self.faults.clear()
        problems.sort(key=lambda problem: problem.row)
        return Entry(
            None if problems else value, name, problems, [row[0] for row in rows], self._headers, field_rows
        )


def _joined(earlier: Any, later: Any, field: Field) -> Any:
    if earlier is None or later is None:
        return None
    if isinstance(earlier, str):
        return earlier + ("\n" if field.name.endswith("Address") else " ") + later
    return earlier + later
