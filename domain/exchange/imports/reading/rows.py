"""A table's rows cut down to their mapped cells, and the document, level or account that each belongs to."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from operator import itemgetter

from db.model.tidying import tidy
from domain.exchange.imports.errors import Note
from domain.exchange.imports.fields import Subject, folded
from domain.exchange.imports.layouts.layout import ANY_OTHER
from domain.exchange.imports.reading.mapping import FieldMapping
from domain.exchange.imports.tables.spill import Key
from domain.exchange.imports.tables.table import Table
from domain.exchange.imports.values.cells import Cell, Row, shown

_FOOTER_ROWS = 20
_SUMS = {"total", "totals", "subtotal", "grandtotal", "ordertotal", "sum", "summe", "gesamt"}


def mapped_rows(table: Table, mapping: FieldMapping, notes: list[Note]) -> Iterator[Row]:
    """A row that slipped out of its columns also has all its cells, and a last one that says so."""
    indexes = [column.index for column in mapping.columns]
    translated = [
        (at, _translator(each.meanings)) for at, each in enumerate(mapping.columns) if each.meanings
    ]
    for number, cells in table.rows_for(mapping.columns, notes):
        excess = len(cells) - table.width
        if excess < 0:
            cells += [""] * -excess
        mapped = [cells[index] for index in indexes]
        for position, meant in translated:
            if (cell := mapped[position]) != "":
                mapped[position] = meant(cell)
        if excess > 0:
            mapped += cells
            mapped.append(
                f"The row has {len(cells)} cells, but the header has {len(table.headers)}. "
                "A value that contains the separator must be in quotes."
            )
        yield number, mapped


def _translator(meanings: Mapping[str, str]) -> Callable[[Cell], Cell]:
    others = [
        (key.removesuffix(ANY_OTHER), each) for key, each in meanings.items() if key.endswith(ANY_OTHER)
    ]

    @lru_cache(maxsize=256)
    def meant(cell: Cell) -> Cell:
        if (text := folded(shown(cell))) in meanings:
            return meanings[text]
        return next((meaning for start, meaning in others if text.startswith(start)), cell)

    return meant


def keyed(rows: Iterator[Row], subject: Subject, mapping: FieldMapping) -> Iterator[tuple[Key, Row]]:
    parts = [
        (mapping.positions(name), str(mapping.constants.get(name, "")))
        for name in (subject.key, *subject.scope)
    ]
    deciding = [position for positions, _ in parts for position in positions]
    cells_of = itemgetter(*deciding) if deciding else len
    key, name, previous = ("", ""), "", None
    for row in rows:
        if (cells := cells_of(row[1])) == previous and name:  # as on most rows of a document
            yield key, row
            continue
        previous = cells
        name, outer, inner = [first_text(row, positions) or constant for positions, constant in parts]
        if name:
            name = name if subject is Subject.DOCUMENTS else tidy(name)
            is_placed = outer and (inner or subject is Subject.ITEM_RATES)  # no country is the company's
            key = name, f"{len(outer)}:{outer}{inner}" if is_placed else ""
        elif not key[0] or subject is not Subject.DOCUMENTS:
            yield ("", str(row[0])), row
            continue
        yield key, row


def first_text(row: Row, positions: list[int]) -> str:
    for position in positions:
        if (cell := row[1][position]) != "":
            return cell if type(cell) is str else shown(cell)
    return ""


def is_sum_label(text: str) -> bool:
    return folded(text).rstrip(":") in _SUMS


def without_footers(rows: Iterator[Row], mapping: FieldMapping, notes: list[Note]) -> Iterator[Row]:
    """Leaves out the rows after the last document that have no date and name nothing that is sold."""
    names, dates = mapping.positions("item", "description"), mapping.positions("date")
    numbers, prices = mapping.positions("number"), mapping.positions("unitPrice", "lineAmount")
    if not names or "item" in mapping.constants or not numbers:
        yield from rows
        return
    held: list[Row] = []
    last_number, has_continuations = "", False
    for row in rows:
        number = first_text(row, numbers)
        if not (number and first_text(row, dates)) and last_number:
            labels = names if first_text(row, names) else dates
            if not number and is_sum_label(first_text(row, labels)):
                for position in labels:
                    row[1][position] = ""  # or the sum would be billed as one more line
            could_be_line = number == last_number or (
                not number and has_continuations and first_text(row, prices)
            )
            if (
                not (first_text(row, names) or first_text(row, dates) or could_be_line)
                and len(held) < _FOOTER_ROWS
            ):
                held.append(row)
                continue
            has_continuations = has_continuations or not number
        if held:
            yield from held
            held.clear()
        last_number = number or last_number
        yield row
    notes += [Note(row[0], None, "It is left out as a footer, with no date and no item.") for row in held]
