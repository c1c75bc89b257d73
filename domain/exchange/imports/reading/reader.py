"""Reading a whole file. Every FileRefusal is raised before the first entry is given."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Generic, Self, TypeVar

from domain.basics.limits import LINES_IN_DOCUMENT
from domain.basics.patch import Changes
from domain.documents.saving.inputs import DocumentInput, StockInput
from domain.exchange.imports.entries import Entry
from domain.exchange.imports.errors import Note
from domain.exchange.imports.fields import PAYMENT, Subject
from domain.exchange.imports.layouts.layout import NO_LAYOUT, NO_SETUP, SavedLayout, Setup
from domain.exchange.imports.options import ImportOptions
from domain.exchange.imports.reading import tax_column
from domain.exchange.imports.reading.assembler import Assembler
from domain.exchange.imports.reading.assembling import MAX_DOCUMENT_BYTES, assemble_document
from domain.exchange.imports.reading.choosing import open_with_layout
from domain.exchange.imports.reading.mapping import FieldMapping, map_fields
from domain.exchange.imports.reading.rows import keyed, mapped_rows, without_footers
from domain.exchange.imports.reading.survey import Survey
from domain.exchange.imports.tables.spill import Key, Spill
from domain.exchange.imports.values.cells import Row

T = TypeVar("T")
# Says which entry each row belongs to, and notes those that it leaves out.
Keying = Callable[[Iterator[Row], FieldMapping, list[Note]], Iterator[tuple[Key, Row]]]


class Reading(Generic[T]):
    """A file's entries in order of first appearance, as often as asked. Close it, or use `with`.

    Making one reads the file to its end, after which the file may be deleted.
    """

    def __init__(
        self,
        path: Path,
        options: ImportOptions,
        setup: Setup,
        subject: Subject,
        assemble: Callable[[Assembler, list[Row], bool], Entry[T]],
        own_keys: Keying | None = None,
    ) -> None:
        self._spill, self._subject = Spill(), subject
        try:
            with open_with_layout(path, subject, options, setup) as (table, self.layout):
                mapping = map_fields(table.headers, subject, self.layout, setup)
                survey = Survey(mapping, self.layout)
                mapping.require_complete()
                self.notes, self._headers = list(mapping.notes), table.headers
                rows = mapped_rows(table, mapping, self.notes)
                if subject is Subject.DOCUMENTS:
                    rows = without_footers(rows, mapping, self.notes)
                rows = survey.watching(rows)
                with_keys = own_keys(rows, mapping, self.notes) if own_keys else keyed(rows, subject, mapping)
                self.total = self._spill.fill(with_keys)  # faulty or not
                findings = survey.findings()
                assembler = partial(Assembler, subject, findings=findings, layout=self.layout, setup=setup)
                if subject is Subject.DOCUMENTS and not self.layout.shop:
                    given = self.layout.options.tax_amounts
                    mapping = tax_column.settled(assembler(mapping), self._groups(), given, self.notes)
        except BaseException:
            self.close()
            raise
        self.mapping, self._assemble = mapping, partial(assemble, assembler(mapping))
        methods = [column.header for column in mapping.columns if column.field.format is PAYMENT]
        self.answered_column = methods[0] if methods and options.payments else None  # of payment methods

    def as_layout(self, name: str) -> SavedLayout:
        shop = self.layout.shop
        options = replace(self.layout.options, layout=shop.name if shop else NO_LAYOUT)
        return SavedLayout(name, self._subject, list(filter(None, self._headers)), options)

    def __iter__(self) -> Iterator[Entry[T]]:
        return starmap(self._assemble, self._groups())

    def _groups(self) -> Iterator[tuple[list[Row], bool]]:
        return self._spill.groups(LINES_IN_DOCUMENT, MAX_DOCUMENT_BYTES)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._spill.close()


def read_documents(path: Path, options: ImportOptions, setup: Setup = NO_SETUP) -> Reading[DocumentInput]:
    return Reading(path, options, setup, Subject.DOCUMENTS, assemble_document)


def read_stock(path: Path, options: ImportOptions, setup: Setup = NO_SETUP) -> Reading[StockInput]:
    return Reading(path, options, setup, Subject.STOCK, Assembler.stock_level)


def read_accounts(path: Path, options: ImportOptions, setup: Setup = NO_SETUP) -> Reading[Changes]:
    return Reading(path, options, setup, Subject.ACCOUNTS, Assembler.account)
