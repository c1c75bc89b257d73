"""Turning the rows of one document into its input."""

from collections.abc import Sequence
from decimal import Decimal
from functools import partial

from db.model.codes import DocumentStatus, Reason
from db.model.documents import ZERO, DocumentTax, GivenLine
from db.model.kinds import SALES_ORDER, SALES_RETURN
from domain.basics import checks
from domain.basics.currencies import MINOR_UNITS
from domain.basics.errors import Refusal
from domain.basics.limits import LINES_IN_DOCUMENT
from domain.documents.saving.inputs import DocumentInput, Elsewhere
from domain.exchange.imports.entries import Entry, Nature
from domain.exchange.imports.errors import Note, Problem
from domain.exchange.imports.fields import DISPENSABLE, INVOICING_FIELD, NAMED_TAXES, folded
from domain.exchange.imports.reading import (
    amounts,
    exports,
    line_rows,
    net_prices,
    oddities,
    parties,
    paying,
    shipments,
    signs,
)
from domain.exchange.imports.reading.assembler import Assembler, Values
from domain.exchange.imports.reading.figures import FileLine, FileTotals
from domain.exchange.imports.values.cells import Row
from domain.exchange.imports.values.payments import PaymentStage

MAX_DOCUMENT_BYTES = 16 * 1024 * 1024

_NAMED_TAXES = [(f"tax_{n}_name", f"tax_{n}_amount") for n in NAMED_TAXES]
_TOTALS = frozenset(FileTotals.__dataclass_fields__).union(*_NAMED_TAXES)
_TOTALS_AS_SOLD = _TOTALS - {"refunded_amount"}
_NO_GOODS = {"description": "Order", "quantity": Decimal(1), "unit_price": ZERO}


def assemble_document(
    reader: Assembler, rows: list[Row], complete: bool, earlier: Sequence[Values] = ()
) -> Entry[DocumentInput]:
    """`earlier` are the rows that other reports of shipments had for it."""
    head, field_rows = reader.read_head(rows)
    shop, written_day, person = reader.shop, head.get("date"), head.get("account_name")
    if shop and shop.has_user_names and "account_name" not in reader.chosen:
        person = head.get("ship_to_name") or person
        parties.name_buyer(head)
    if head.pop("cancelled", False) or (shop and paying.is_all_paid_back(head)):
        head["status"] = DocumentStatus.CANCELLED
    # Shops leave out the prices of orders that have not gone through.
    unbilled = (DocumentStatus.CANCELLED, DocumentStatus.DRAFT) if shop else (DocumentStatus.CANCELLED,)
    withdrawn_as = head["status"] if head.get("status") in unbilled else None
    if not complete:
        limits = f"{LINES_IN_DOCUMENT:,} lines or {MAX_DOCUMENT_BYTES >> 20} MB"
        reader.fault(rows[0][0], "", f"The document is past the limit of {limits}.", Reason.LIMIT_EXCEEDED)
    by_row = {number: reader.read_line(number, cells) for number, cells in rows} if complete else {}
    may_be_unsold = shop and shop.lists_unpriced_orders and complete and not withdrawn_as
    is_unpriced = may_be_unsold and not any(map(line_rows.has_money, by_row.values()))

    notes: list[Note] = []
    reader.check_currency(head, rows)
    parties.place_buyer(reader, head)
    dropped_id = parties.settle(head)
    is_only_authorized = head.get("payment_stage") is PaymentStage.AUTHORIZED
    doubts = paying.settle(reader, head)
    if shop:
        head |= reader.local_days(head, rows, field_rows)
        doubts += reader.take_faults(DISPENSABLE) if reader.faults else ()
        line_rows.add_up_promotions(by_row)
    are_idle = line_rows.drop_idle(reader, head, by_row, notes)
    if shop and are_idle and head.get("stated_total") and not (withdrawn_as or reader.faults):
        by_row = {rows[0][0]: dict(_NO_GOODS)}
        doubts.append("None of its rows has an item, a quantity and a price.")
    shipped: list[Values] = []
    if shop:
        shipments.date_rows(by_row, reader.delivery_days(head, rows))
        if "lineShipment" in reader.mapping.given:
            by_row = shipments.joined(reader, earlier, by_row)
            shipped = [dict(line) for line in by_row.values()]
        shipments.settle_days(head, by_row, ships_by_row=shop.ships_by_row)
    line_rows.complete(reader, by_row)
    # A refund decides nothing about the lines, unless they leave its units out.
    priced = _TOTALS if shop and shop.lists_kept_units else _TOTALS_AS_SOLD
    export = exports.noted(head, by_row.values(), priced, doubts) if shop else None
    refund = bool(head.pop("refunded_in_full", False)), head.pop("refund_date", None)
    if export:
        export.has_goods, (export.is_refunded_in_full, export.refund_date) = not are_idle, refund
        export.is_only_authorized, export.shipments = is_only_authorized, shipped
    is_invoiced = head.pop("invoiced_elsewhere", None)
    totals, lines = _take_totals(head), [_typed(reader, values) for values in by_row.values()]

    nature, document, kept_total, other_kind = Nature.PLAIN, None, None, None
    if head.get("kind") == SALES_ORDER:
        looks_like_return, nature = signs.looks_like_return(lines), signs.settle(totals, lines)
        if looks_like_return and nature is Nature.PLAIN:
            notes.append(Note(rows[0][0], None, signs.NO_RETURN, head.get("number")))
        kinds = SALES_ORDER, SALES_RETURN
        head["kind"], other_kind = reversed(kinds) if nature is Nature.RETURN else kinds
    if not reader.faults:
        attributes = reader.head.take_nested(head)
        document = DocumentInput.from_flat(**head, attributes=attributes, lines=lines)
        currency = document.currency.upper()
        if shop and shop.rounds_net_prices and currency in MINOR_UNITS:
            kept_total = net_prices.settle(totals, lines, currency)
        amounts.settle(document, totals, lines, shop, reader.company(head))
        is_invoiced = _settle_lines(document, lines, is_invoiced=bool(is_invoiced))
        if shop and "shipToCountry" in reader.mapping.given:
            parties.tax_at_home_unless_shipped(document, reader.company(head))

    entry = reader.entry(document, head, rows, field_rows)
    if entry.value and not is_invoiced:
        company = reader.company(head)
        for field, remark in oddities.remarks(entry.value, company, dropped_id):
            row = field_rows.get(field, rows[0][0])
            notes.append(Note(row, entry.headers.get(folded(field)), remark, entry.name))
        if export and (doubt := oddities.doubt(entry.value, company, dropped_id)):
            export.doubts.append(doubt)
    entry.rows = [row if row > 0 else rows[0][0] for row in by_row] or entry.rows
    entry.lines, entry.nature, entry.notes = lines, nature, notes
    entry.read_with = partial(assemble_document, reader, rows, complete) if shipped else None
    entry.place, entry.head = (head.get("kind"), head.get("company")), head
    entry.withdrawn_as, entry.export, entry.other_kind = withdrawn_as, export, other_kind
    entry.refunded, entry.kept_total = totals.refunded_amount and abs(totals.refunded_amount), kept_total
    entry.is_invoiced_elsewhere = bool(is_invoiced)
    entry.days, entry.person = (head.get("date"), written_day), person
    if is_unpriced and not reader.slipped(rows):
        entry.nature, entry.problems = Nature.UNPRICED, []
    return entry


def _settle_lines(document: DocumentInput, lines: Sequence[FileLine], *, is_invoiced: bool) -> bool:
    """Takes what they say of shipping and invoicing. Returns whether the shop has invoiced them all."""
    if document.needs_shipping is None and all(line.needs_shipping is not None for line in lines):
        document.needs_shipping = any(line.needs_shipping for line in lines)
    if document.kind != SALES_ORDER:
        return False
    for line in lines:
        invoiced = line.quantity if is_invoiced else line.invoiced_quantity
        if invoiced is not None and not line.converted_elsewhere:
            line.converted_elsewhere = (Elsewhere(INVOICING_FIELD, max(ZERO, min(invoiced, line.quantity))),)
    return is_invoiced or all((line.invoiced_quantity or ZERO) >= line.quantity > 0 for line in lines)


def _take_totals(head: Values) -> FileTotals:
    given = {name: value for name in _TOTALS.intersection(head) if (value := head.pop(name)) is not None}
    named = [(given.pop(name, None), given.pop(amount, None)) for name, amount in _NAMED_TAXES if given]
    is_free = given.get("stated_total") == 0  # then a tax of nothing still names the rate
    taxes = [DocumentTax(name, None, part) for name, part in named if part or (is_free and name)]
    return FileTotals(**given, named_taxes=taxes)


def _typed(reader: Assembler, line: Values) -> FileLine:
    if reader.line.nested:
        line["converted_elsewhere"] = tuple(
            Elsewhere(*each) for each in reader.line.take_nested(line).items()
        )
    if reader.faults:  # what could be read is still checked, so that every faulty row is listed
        known = {name: value for name, value in line.items() if value is not None}
        line = dict.fromkeys(("number", "item", "quantity")) | known
    elif reader.shop:  # a cell that its order can do without may be unreadable
        line = {name: value for name, value in line.items() if value is not None}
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
