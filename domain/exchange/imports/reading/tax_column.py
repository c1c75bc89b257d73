"""Whether a plain file's tax amounts are its lines', or its documents' and repeated on each row."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from db.model.documents import ZERO
from domain.basics.checks import quoted
from domain.exchange.imports.errors import FileRefusal, Note, UnreadableCell
from domain.exchange.imports.fields import Subject
from domain.exchange.imports.reading.assembler import Assembler, Values
from domain.exchange.imports.reading.mapping import FieldMapping
from domain.exchange.imports.values.cells import Row

_LINE, _DOCUMENT, _EITHER = "line", "document", "either"
_ROUNDING = Decimal("0.02")


def settled(
    reader: Assembler, groups: Iterable[tuple[list[Row], bool]], given: str | None, notes: list[Note]
) -> FieldMapping:
    """The mapping, in which that column gives `lineTaxAmount` if it is the lines'."""
    mapping = reader.mapping
    if given not in (None, "", _LINE, _DOCUMENT):
        raise _question(f"{quoted(given)} is not what a tax amount can belong to.")
    if not mapping.positions("taxAmount") or mapping.positions("lineTaxAmount"):
        return mapping
    (position,) = mapping.positions("taxAmount")
    columns = list(mapping.columns)
    header = columns[position].header
    if (given or _shown_by(reader, groups, position, header)) == _DOCUMENT:
        return mapping
    if not given:
        notes.append(Note(None, header, "Its amounts are read as the lines' own, and added up."))
    field = Subject.DOCUMENTS.field("lineTaxAmount")
    assert field
    columns[position] = replace(columns[position], field=field)
    return replace(mapping, columns=columns, given=mapping.given | {field.name})


def _question(cause: str) -> FileRefusal:
    return FileRefusal(
        f"{cause} Say whose tax amounts are meant.", option="tax_amounts", choices=(_LINE, _DOCUMENT)
    )


def _shown_by(reader: Assembler, groups: Iterable[tuple[list[Row], bool]], position: int, header: str) -> str:
    (source,) = (each for each in reader.head.sources if each.position == position)
    found: dict[str, int] = {}  # the first row of a document that shows each
    for rows, _ in groups:
        try:
            taxes = [
                source.read(cells[position], source.choice) for _, cells in rows if cells[position] != ""
            ]
        except UnreadableCell:
            continue
        if len(taxes := [tax for tax in taxes if tax]) < 2:
            continue
        if len(set(taxes)) > 1:
            found.setdefault(_LINE, rows[0][0])
        elif _DOCUMENT not in found:
            found.setdefault(_of_equal_taxes(reader, rows, taxes), rows[0][0])
    if _LINE in found and _DOCUMENT in found:
        raise _question(
            f"Column {quoted(header)} has each line's tax from row {found[_LINE]} on, "
            f"but seems to repeat a document's from row {found[_DOCUMENT]} on."
        )
    if list(found) == [_EITHER]:
        raise _question(
            f"Column {quoted(header)} repeats one amount from row {found[_EITHER]} on, "
            "which could be each line's tax or the whole document's."
        )
    return _LINE if _LINE in found else _DOCUMENT


def _of_equal_taxes(reader: Assembler, rows: list[Row], taxes: list[Decimal]) -> str:
    head = reader.read_head(rows)[0]
    worths = [_worth(reader.read_line(*row)) for row in rows]
    reader.faults.clear()  # they are found again when it is read
    if (total := head.get("stated_total")) is not None:
        net = sum(worths) + (head.get("shipping_amount") or ZERO) - abs(head.get("discount_amount") or ZERO)
        for whose, tax in ((_DOCUMENT, taxes[0]), (_LINE, sum(taxes))):
            if abs(net + tax - total) <= _ROUNDING:
                return whose
    least, most = min(map(abs, worths)), max(map(abs, worths))
    return _DOCUMENT if abs(taxes[0]) * (most - least) > _ROUNDING * most else _EITHER


def _worth(line: Values) -> Decimal:
    priced = (line.get("quantity") or ZERO) * (line.get("unit_price") or ZERO)
    return line.get("amount") or priced * (100 - (line.get("discount_percent") or ZERO)) / 100
