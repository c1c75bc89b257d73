"""Importing a company's item rates or exchange rates."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from db.core.database import Transaction
from db.model.access import Place
from domain.documents.saving.company_rates import EXCHANGE_RATES, ITEM_RATES, RateList, write_rates
from domain.exchange.imports.entries import Entry, place_faults
from domain.exchange.imports.fields import Subject
from domain.exchange.imports.layouts.layout import Setup
from domain.exchange.imports.options import ImportOptions
from domain.exchange.imports.reading.assembler import Assembler
from domain.exchange.imports.reading.reader import Reading
from domain.exchange.imports.reading.slices import Slices
from domain.exchange.imports.report import Report
from domain.exchange.imports.values.cells import Row
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log


class RateFile(NamedTuple):
    subject: Subject
    rates: RateList[Any]

    def read(self, path: Path, options: ImportOptions, setup: Setup) -> Reading[Any]:
        return Reading(path, options, setup, self.subject, self._assemble)

    def _assemble(self, reader: Assembler, rows: list[Row], complete: bool) -> Entry[Any]:
        """A rate may come again if its rows agree, as it does in a file of orders."""
        head, field_rows = reader.read_head(rows)
        return reader.entry(None if reader.faults else self.rates.shape(**head), head, rows, field_rows)

    async def write(
        self,
        tx: Transaction,
        caller: Caller,
        log: Log,
        piece: Sequence[Entry[Any]],
        _: Slices[Any],
        report: Report,
    ) -> None:
        given = [entry for entry in piece if entry.value]
        saved = await write_rates(tx, caller, log, self.rates, [entry.value for entry in given])
        place_faults(saved.faults, given)
        report.created += saved.created
        report.changed += saved.changed
        report.places.update(Place(each.value.company) for each in given if each.value and not each.problems)
        report.new_places += saved.new_places


RATE_FILES = RateFile(Subject.ITEM_RATES, ITEM_RATES), RateFile(Subject.EXCHANGE_RATES, EXCHANGE_RATES)
