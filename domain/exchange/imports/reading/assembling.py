"""Turning the rows of one document into its input."""

import re

from db.model.codes import DocumentStatus, Reason
from db.model.documents import DocumentTax, GivenLine
from db.model.kinds import SALES_ORDER, SALES_RETURN
from domain.basics import checks
from domain.basics.errors import Refusal
from domain.basics.limits import LINES_IN_DOCUMENT
from domain.documents.saving.inputs import DocumentInput, Elsewhere
from domain.exchange.imports.entries import Entry, Nature
from domain.exchange.imports.errors import Note, Problem
from domain.exchange.imports.fields import NAMED_TAXES
from domain.exchange.imports.reading import amounts, signs
from domain.exchange.imports.reading.assembler import Assembler, Values
from domain.exchange.imports.reading.figures import FileLine, FileTotals
from domain.exchange.imports.values.cells import Row

MAX_DOCUMENT_BYTES = 16 * 1024 * 1024

_BREAKS = re.compile(r"[\x00-\x20]+")
_NAMED_TAXES = [(f"tax_{n}_name", f"tax_{n}_amount") for n in NAMED_TAXES]
_TOTALS = frozenset(FileTotals.__dataclass_fields__).union(*_NAMED_TAXES)


def assemble_document(reader: Assembler, rows: list[Row], complete: bool) -> Entry[DocumentInput]:
    head, field_rows = reader.read_head(rows)
    if head.pop("cancelled", False):
        head["status"] = DocumentStatus.CANCELLED
    if not complete:
        limits = f"{LINES_IN_DOCUMENT:,} lines or {MAX_DOCUMENT_BYTES >> 20} MB"
        reader.fault(rows[0][0], "", f"The document is past the limit of {limits}.", Reason.LIMIT_EXCEEDED)
    notes: list[Note] = []
    by_row = _lines(reader, head, rows, notes) if complete else {}
    totals, lines = _take_totals(head), [_typed(reader, values) for values in by_row.values()]

    nature, document, other_kind = Nature.PLAIN, None, None
    if head.get("kind") == SALES_ORDER:
        nature = signs.settle(totals, lines)
        kinds = SALES_ORDER, SALES_RETURN
        head["kind"], other_kind = reversed(kinds) if nature is Nature.RETURN else kinds
    if not reader.faults:
        attributes = reader.head.take_nested(head)
        document = DocumentInput.from_flat(**head, attributes=attributes, lines=lines)
        amounts.settle(document, totals, lines)
        if totals.refunded_amount and document.status is not DocumentStatus.CANCELLED:
            message = f"It is billed in full, though {abs(totals.refunded_amount)} of it was refunded."
            notes.append(Note(rows[0][0], None, message, document.number))

    entry = reader.entry(document, head, rows, field_rows)
    entry.rows, entry.lines, entry.nature, entry.notes = list(by_row) or entry.rows, lines, nature, notes
    entry.place, entry.head = (head.get("kind"), head.get("company")), head
    entry.other_kind = other_kind
    # Shops leave out the prices of orders that have not gone through.
    unbilled = (
        (DocumentStatus.CANCELLED, DocumentStatus.DRAFT) if reader.shop else (DocumentStatus.CANCELLED,)
    )
    entry.withdrawn_as = head["status"] if head.get("status") in unbilled else None
    return entry


def _lines(reader: Assembler, head: Values, rows: list[Row], notes: list[Note]) -> dict[int, Values]:
    """By their rows' numbers."""
    lines = {number: reader.read_line(number, cells) for number, cells in rows}
    is_checked = head.get("stated_total") is not None
    if is_checked or "lineCancelled" in reader.mapping.given:
        idle = {number: why for number, line in lines.items() if (why := _why_idle(line, is_checked))}
        for number, why in idle.items() if len(idle) < len(lines) else ():
            del lines[number]
            notes.append(Note(number, None, f"It makes no line, since {why}.", head.get("number")))
    is_numbered = any("number" in line for line in lines.values())
    for position, (row, line) in enumerate(lines.items(), 1):
        reader.require(reader.line, line, row)
        if "item" not in line and (description := line.get("description")):
            line["item"], line["stocked"] = _as_item(description), line.get("stocked", False)
        if is_numbered and "number" not in line:
            reader.fault(row, "line", "Other lines of the document have a number, but not this.")
        line.setdefault("number", position)
    return lines


def _why_idle(line: Values, is_checked: bool) -> str | None:
    """Saving checks a stated total, which proves that no amount went with the row."""
    if line.pop("cancelled", False):
        return "it is cancelled"
    if is_checked and "item" not in line and "description" not in line:
        return "it names no item, and the rest adds up to the stated total"
    if is_checked and not (line.get("quantity") or line.get("amount")):
        return "it has no quantity, and the rest adds up to the stated total"
    return None


def _as_item(description: str) -> str:
    item = _BREAKS.sub(" ", description)
    return item if len(item) <= checks.CODE_LENGTH else item[: checks.CODE_LENGTH - 1] + "…"


def _take_totals(head: Values) -> FileTotals:
    given = {name: value for name in _TOTALS.intersection(head) if (value := head.pop(name)) is not None}
    named = [(given.pop(name, None), given.pop(amount, None)) for name, amount in _NAMED_TAXES if given]
    return FileTotals(**given, named_taxes=[DocumentTax(name, None, part) for name, part in named if part])


def _typed(reader: Assembler, line: Values) -> FileLine:
    if reader.line.nested:
        line["converted_elsewhere"] = tuple(
            Elsewhere(*each) for each in reader.line.take_nested(line).items()
        )
    if reader.faults:  # what could be read is still checked, so that every faulty row is listed
        known = {name: value for name, value in line.items() if value is not None}
        line = dict.fromkeys(("number", "item", "quantity")) | known
    line["says_stocked"] = "stocked" in line
    return FileLine(**line)


def all_problems(entry: Entry[DocumentInput]) -> list[Problem]:
    """A save stops at a document's first fault, so the lines that it did not reach are checked here."""
    problems, listed = list(entry.problems), {(problem.row, problem.column) for problem in entry.problems}
    slipped = {row for row, column in listed if column is None}
    for position, line in enumerate(entry.lines):
        try:
            checks.corrections(line, GivenLine, "lines", position)
        except Refusal as refused:
            problem = entry.locate(refused.faults[0])
            if (problem.row, problem.column) not in listed and problem.row not in slipped:
                problems.append(problem)
    return sorted(problems, key=lambda problem: problem.row)
