"""Reading a file's rows into confirmations. One that may lack a row is faulty, like one with a faulty row."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from db.model.codes import Reason
from db.model.tidying import tidy
from domain.basics import limits
from domain.batches.confirming.inputs import Confirmation, ConfirmedLine
from domain.documents.dropping.fates import DROPS, RestFate
from domain.exchange.imports.entries import Entry
from domain.exchange.imports.errors import Note, Problem, past_limit
from domain.exchange.imports.fields import Subject
from domain.exchange.imports.layouts.layout import Setup
from domain.exchange.imports.options import ImportOptions
from domain.exchange.imports.reading.assembler import Assembler
from domain.exchange.imports.reading.assembling import MAX_DOCUMENT_BYTES
from domain.exchange.imports.reading.mapping import FieldMapping
from domain.exchange.imports.reading.reader import Reading
from domain.exchange.imports.reading.rows import first_text, is_sum_label
from domain.exchange.imports.tables.spill import Key
from domain.exchange.imports.values.cells import Row, shown

_NAMES = "number", "reference"
_SLIPPED = "slipped"  # in an entry's head: all the cells of such rows, by row


def read_confirmations(path: Path, options: ImportOptions, setup: Setup) -> Reading[Confirmation]:
    return Reading(path, options, setup, Subject.CONFIRMATIONS, _assemble, _keyed)


def entries_of(reading: Reading[Confirmation]) -> list[Entry[Confirmation]]:
    entries = list(reading)
    if faulty := [entry for entry in entries if entry.problems]:
        strays = _Strays(faulty, reading)
        for entry in entries:
            if entry.value and (row := strays.row_for(entry.value)):
                message = "This faulty row may belong to it, so it is not converted without that row."
                entry.value, entry.problems = None, [Problem(row, None, entry.name, message)]
    return entries


def _plain(name: str) -> str:
    """Rows that differ only in this come together, to be rejected together."""
    return tidy(name).casefold()


def _keyed(rows: Iterator[Row], mapping: FieldMapping, notes: list[Note]) -> Iterator[tuple[Key, Row]]:
    """A row that leaves out the number or the reference continues the one above, unless the other differs."""
    places = [mapping.positions(name) for name in (*_NAMES, "company")]
    fixed_number, fixed_reference, fixed_company = (
        _plain(str(mapping.constants.get(name, ""))) for name in (*_NAMES, "company")
    )
    items = mapping.positions("item")
    above: tuple[str, str, str] | None = None
    for count, row in enumerate(rows, 1):
        if count > limits.PICKS:
            raise past_limit(
                f"The file has more than the limit of {limits.PICKS:,} rows of confirmations. "
                "Split it, and keep the rows of each confirmation in one file."
            )
        number, reference, company = [_plain(first_text(row, positions)) for positions in places]
        if not reference and is_sum_label(number) and not first_text(row, items):
            notes.append(Note(row[0], None, "It is left out as a sum."))
            continue
        if number := number or fixed_number:
            reference = reference or fixed_reference
        if above and not (number and reference) and number in ("", above[0]) and reference in ("", above[1]):
            number, reference, company = *above[:2], company or above[2]
        above = number, reference, company
        yield (f"{len(number)}:{number}{reference}", company or fixed_company), row


def _assemble(reader: Assembler, rows: list[Row], complete: bool) -> Entry[Confirmation]:
    head, field_rows = reader.read_head(rows)
    if not complete:
        message = (
            f"It is past the limit of {limits.LINES_IN_DOCUMENT:,} rows or {MAX_DOCUMENT_BYTES >> 20} MB."
        )
        reader.fault(rows[0][0], "", message, Reason.LIMIT_EXCEEDED)
    lines = []
    for number, cells in rows:
        line = reader.read_line(number, cells)
        reader.require(reader.line, line, number)
        if not reader.faults:
            lines.append(ConfirmedLine(line["quantity"], line.get("line"), line.get("item")))
    confirmation = None
    if not reader.faults:
        attributes, drop = reader.head.take_nested(head), DROPS.get(head.pop("rest", RestFate.KEEP))
        confirmation = Confirmation(**head, attributes=attributes, lines=lines, drop_rest=drop)
    entry = reader.entry(confirmation, head, rows, field_rows)
    entry.head = head
    if entry.problems:
        slipped = reader.slipped(rows)
        head[_SLIPPED] = {n: {_plain(shown(cell)) for cell in cells} for n, cells in rows if n in slipped}
    return entry


class _Strays:
    """The rows that do not show for certain which confirmation they are in."""

    def __init__(self, faulty: list[Entry[Confirmation]], reading: Reading[Confirmation]) -> None:
        self._prefix = reading.layout.options.number_prefix or ""
        self._fixed = {_plain(str(reading.mapping.constants.get(name, ""))) for name in _NAMES}
        self._half_named: dict[tuple[str, str], int] = {}
        self._slipped: defaultdict[str, set[int]] = defaultdict(set)  # by each of their cells
        for entry in faulty:
            number, reference = (_plain(entry.head.get(name) or "") for name in _NAMES)
            if not (number and reference):
                self._half_named.setdefault((number, reference), entry.rows[0])
            for row, cells in entry.head[_SLIPPED].items():
                for cell in cells | self._fixed:
                    self._slipped[cell].add(row)

    def row_for(self, confirmation: Confirmation) -> int | None:
        number, reference = _plain(confirmation.number), _plain(confirmation.reference)
        as_written = _plain(confirmation.number.removeprefix(self._prefix))
        return (
            self._half_named.get((number, ""))
            or self._half_named.get(("", reference))
            or min(self._slipped[as_written] & self._slipped[reference], default=None)
        )
