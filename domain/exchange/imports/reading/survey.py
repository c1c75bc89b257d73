"""What only the whole file can tell: its notations, what its words mean, and whether rates are fractions."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from db.model.codes import DocumentStatus
from domain.basics.checks import quoted
from domain.exchange.imports.errors import FileRefusal, UnreadableCell
from domain.exchange.imports.fields import PAYMENT, PERCENTAGE, PRICE, STATUS, Column, Format
from domain.exchange.imports.layouts.layout import Chosen
from domain.exchange.imports.reading.mapping import FieldMapping
from domain.exchange.imports.values.cells import Cell, Row, shown
from domain.exchange.imports.values.currency_signs import split_currency
from domain.exchange.imports.values.notation import DATE_ORDER, DECIMAL_MARK, Evidence, Notation
from domain.exchange.imports.values.numbers import read_number
from domain.exchange.imports.values.payments import Payment

_REMEMBERED_CELLS = 10_000
_LISTED_UNKNOWNS = 50
_RATES = ("fraction", "percent")
_SIGN_OF_PERCENT = re.compile(r"%|per ?cent|pct|prozent|pourcent|porcent", re.IGNORECASE)

Witness = Callable[[Cell, int], None]  # takes a cell and its row's number


@dataclass(frozen=True, slots=True)
class Findings:
    choices: Mapping[Notation, str]
    fractions: frozenset[int]  # the positions of the columns in which 0.15 is 15%
    signed: frozenset[int]  # of those in which some amount names its currency


class _Rates:
    """The sizes of the rates in one column, under either decimal mark."""

    def __init__(self) -> None:
        self.is_signed = False
        self.largest = dict.fromkeys(DECIMAL_MARK.choices, Decimal(0))
        self.below_one: dict[str, Decimal] = {}

    def weigh(self, cell: Cell, _: int) -> None:
        self.is_signed = self.is_signed or "%" in shown(cell)
        for mark in self.largest:
            with suppress(UnreadableCell):
                rate = read_number(cell, mark)
                self.largest[mark] = max(self.largest[mark], rate)
                if 0 < rate < 1:
                    self.below_one.setdefault(mark, rate)


class Survey:
    def __init__(self, mapping: FieldMapping, layout: Chosen) -> None:
        self._columns, self._given_rates = mapping.columns, layout.options.rates
        if self._given_rates not in (None, "", *_RATES):
            message = f"{quoted(self._given_rates)} is not a way to write rates."
            raise FileRefusal(message, option="rates", choices=_RATES)
        usual = layout.shop.notation if layout.shop else {}
        self._evidence = {
            notation: Evidence(notation, layout.options, usual.get(notation.option))
            for notation in (DECIMAL_MARK, DATE_ORDER)
        }
        self._rates = {
            position: _Rates()
            for position, column in enumerate(mapping.columns)
            if column.field.format is PERCENTAGE and not _SIGN_OF_PERCENT.search(column.header)
        }
        self._unknown: dict[Format, dict[str, None]] = {STATUS: {}, PAYMENT: {}}
        self._signed: set[int] = set()

    def watching(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Passes the rows on, and weighs each new cell."""
        watched = [
            (position, witness, set[Cell]([""]))
            for position, column in enumerate(self._columns)
            for witness in self._witnesses(position, column)
        ]
        width = len(self._columns)
        for row in rows:
            number, cells = row
            for position, witness, seen in watched:
                if (cell := cells[position]) not in seen and len(cells) == width:
                    if len(seen) == _REMEMBERED_CELLS:
                        seen.intersection_update([""])
                    if len(shown(cell)) < 60:
                        seen.add(cell)
                    witness(cell, number)
            yield row

    def _witnesses(self, position: int, column: Column) -> Iterator[Witness]:
        read, notation, header = column.field.format.read, column.field.format.notation, quoted(column.header)
        if notation:
            weigh = self._evidence[notation].weigh
            yield lambda cell, row: weigh(cell, read, f"in row {row}, column {header}")
        if position in self._rates:
            yield self._rates[position].weigh
        if column.field.format is PRICE:
            yield partial(self._note_sign, position)
        if column.field.format in self._unknown:
            yield partial(self._note_unknown, column.field.format)

    def _note_sign(self, position: int, cell: Cell, _: int) -> None:
        if position not in self._signed and isinstance(cell, str) and split_currency(cell)[0]:
            self._signed.add(position)

    def _note_unknown(self, format: Format, cell: Cell, _: int) -> None:
        try:
            format.read(cell, "")
        except UnreadableCell:
            if len(self._unknown[format]) < _LISTED_UNKNOWNS:
                self._unknown[format][shown(cell)] = None

    def findings(self) -> Findings:
        """Refuses the file while a question is open."""
        choices = {notation: evidence.verdict() for notation, evidence in self._evidence.items()}
        if unknown := list(self._unknown[STATUS]):
            raise FileRefusal(
                f"Say what each of these statuses means: {', '.join(map(quoted, unknown))}. "
                "Only a document that is confirmed gets converted.",
                option="statuses",
                choices=[status for status in DocumentStatus if status is not DocumentStatus.VOID],
                about=unknown,
            )
        if unknown := list(self._unknown[PAYMENT]):
            raise FileRefusal(
                f"Say whether an order is already paid with each of these payment methods: "
                f"{', '.join(map(quoted, unknown))}. The invoice of an unpaid order asks for the money.",
                option="payments",
                choices=list(Payment),
                about=unknown,
            )
        return Findings(choices, self._fractions(choices[DECIMAL_MARK]), frozenset(self._signed))

    def _fractions(self, mark: str) -> frozenset[int]:
        unsigned = {position: rates for position, rates in self._rates.items() if not rates.is_signed}
        doubtful = [position for position, rates in unsigned.items() if 0 < rates.largest[mark] <= 1]
        if doubtful and not self._given_rates:
            rate, header = unsigned[doubtful[0]].largest[mark], self._columns[doubtful[0]].header
            raise FileRefusal(
                f"No rate in column {quoted(header)} is above 1, so {rate} could be "
                f"the fraction for {(rate * 100).normalize():f}%, or {rate}%.",
                option="rates",
                choices=_RATES,
            )
        if self._given_rates != "fraction":
            return frozenset()
        # A column of whole percents may stand beside one of fractions.
        return frozenset(doubtful or (at for at, rates in unsigned.items() if mark in rates.below_one))
