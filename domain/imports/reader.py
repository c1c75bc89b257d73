"""Reading a whole file. Every FileRefusal is raised before the first entry is given."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Generic, Self, TypeVar

from domain.checks import quoted
from domain.documents.saving.inputs import DocumentInput, StockInput
from domain.imports.assembly import MAX_DOCUMENT_BYTES, Assembler
from domain.imports.entries import Entry
from domain.imports.errors import Note
from domain.imports.fields import Subject
from domain.imports.mapping import FieldMapping, map_fields
from domain.imports.options import ImportOptions
from domain.imports.tables.spill import Key, Spill
from domain.imports.tables.table import Table, open_table
from domain.imports.values.cells import Cell, Row, shown
from domain.imports.values.notation import DATE_ORDER, DECIMAL_MARK, Evidence, Notation
from domain.limits import LINES_IN_DOCUMENT

T = TypeVar("T")

_REMEMBERED_CELLS = 10_000


class Reading(Generic[T]):
    """A file's entries in order of first appearance, as often as asked. Close it, or use `with`.

    Making one reads the file to its end, after which the file may be deleted.
    """

    def __init__(
        self,
        path: Path,
        options: ImportOptions,
        subject: Subject,
        assemble: Callable[[Assembler, list[Row], bool], Entry[T]],
    ) -> None:
        self._spill = Spill()
        self.notes: list[Note] = []
        try:
            with open_table(path, subject, options) as table:
                evidence = {notation: Evidence(notation, options) for notation in (DECIMAL_MARK, DATE_ORDER)}
                mapping = map_fields(table.headers, subject, options)
                mapping.require_complete()
                rows = _weighed(_mapped_rows(table, mapping, self.notes), mapping, evidence)
                self.total = self._spill.fill(_keyed(rows, subject, mapping))  # entries, faulty or not
                choices = {notation: found.verdict() for notation, found in evidence.items()}
        except BaseException:
            self.close()
            raise
        self.ignored_columns = mapping.ignored
        self._assemble = partial(assemble, Assembler(subject, mapping, choices))

    def __iter__(self) -> Iterator[Entry[T]]:
        return starmap(self._assemble, self._spill.groups(LINES_IN_DOCUMENT, MAX_DOCUMENT_BYTES))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._spill.close()


def read_documents(path: Path, options: ImportOptions) -> Reading[DocumentInput]:
    return Reading(path, options, Subject.DOCUMENTS, Assembler.document)


def read_stock(path: Path, options: ImportOptions) -> Reading[StockInput]:
    return Reading(path, options, Subject.STOCK, Assembler.stock_level)


def _mapped_rows(table: Table, mapping: FieldMapping, notes: list[Note]) -> Iterator[Row]:
    indexes = [column.index for column in mapping.columns]
    for number, cells in table.rows_for(mapping.columns, notes):
        excess = len(cells) - table.width
        if excess < 0:
            cells += [""] * -excess
        mapped = [cells[index] for index in indexes]
        if excess > 0:
            mapped.append(
                f"The row has {len(cells)} cells, but the header has {len(table.headers)}. "
                "A value that contains the separator must be in quotes."
            )
        yield number, mapped


def _weighed(rows: Iterator[Row], mapping: FieldMapping, evidence: dict[Notation, Evidence]) -> Iterator[Row]:
    """Passes the rows on, showing each new number and date to the evidence."""
    witnesses = [
        (position, quoted(column.header), column.field.format.read, evidence[notation], set[Cell]())
        for position, column in enumerate(mapping.columns)
        if (notation := column.field.format.notation)
    ]
    for number, cells in rows:
        for position, header, read, found, seen in witnesses:
            cell = cells[position]
            if cell not in seen and len(cells) == len(mapping.columns):
                if len(seen) == _REMEMBERED_CELLS:
                    seen.clear()
                if len(shown(cell)) < 60:
                    seen.add(cell)
                found.weigh(cell, read, f"in row {number}, column {header}")
        yield number, cells


def _keyed(rows: Iterator[Row], subject: Subject, mapping: FieldMapping) -> Iterator[tuple[Key, Row]]:
    positions = {column.field.name: position for position, column in enumerate(mapping.columns)}
    parts = [
        (positions.get(name), str(mapping.constants.get(name, ""))) for name in (subject.key, *subject.scope)
    ]
    item = positions.get("item")
    key = None
    for row in rows:
        name, outer, inner = [
            constant if position is None else shown(row[1][position]) or constant
            for position, constant in parts
        ]
        if name:
            key = name, f"{len(outer)}:{outer}{inner}" if outer and inner else ""
            yield key, row
        elif key and item is not None and row[1][item] != "":
            yield key, row  # likely a line of the document above, which must not be saved without it
        else:
            yield ("", str(row[0])), row
