"""Checking one given document by itself, and pricing it."""

from dataclasses import dataclass
from decimal import Decimal

from db.codes import DocumentStatus
from db.document_lines import SavedLine
from db.documents import Header
from domain import checks, limits
from domain.documents import money
from domain.documents.currencies import MINOR_UNITS
from domain.documents.inputs import DocumentInput, LineInput
from domain.documents.kinds import Kinds
from domain.errors import invalid


@dataclass(slots=True)
class Checked:
    header: Header
    keeps_status: bool
    lines: list[SavedLine]
    elsewhere: dict[tuple[int, str], Decimal]  # by line number and field


def check_document(given: DocumentInput, kinds: Kinds) -> Checked:
    """Raises at the first fault, with a path that starts inside the document."""
    if given.kind not in kinds.known:
        raise invalid(kinds.explain_unknown(checks.quoted(given.kind)), "kind")
    currency = given.currency.upper()
    if currency not in MINOR_UNITS:
        message = f"currency must be an ISO 4217 code such as GBP, and is {checks.quoted(given.currency)}."
        raise invalid(message, "currency")
    if given.status is DocumentStatus.VOID:
        raise invalid(
            "Only voiding makes a document VOID. To withdraw this one, save it as CANCELLED.", "status"
        )
    checks.date(given.date, "date")
    checks.date(given.source_updated_at, "sourceUpdatedAt")
    checks.payment_days(given.payment_days, "paymentDays")
    if not given.lines:
        raise invalid("A document needs at least one line.", "lines")
    limits.at_most(limits.LINES_IN_DOCUMENT, given.lines, "lines in a document", "lines")

    lines: dict[int, SavedLine] = {}
    elsewhere: dict[tuple[int, str], Decimal] = {}
    for position, line in enumerate(given.lines):
        if line.number in lines:
            raise invalid(f"Line number {line.number} is used twice.", "lines", position, "number")
        lines[line.number] = _checked_line(line, position, currency)
        if line.converted_elsewhere:
            elsewhere |= _checked_elsewhere(line, position, kinds.fields[given.kind])

    header = Header(
        0,
        given.kind,
        checks.code(given.company, "company"),
        checks.code(given.branch, "branch"),
        checks.code(given.number, "number"),
        given.status or DocumentStatus.CONFIRMED,
        given.date,
        currency,
        checks.optional_code(given.account, "account"),
        checks.text(given.account_name, "accountName"),
        checks.text(given.account_address, "accountAddress"),
        checks.optional_code(given.account_tax_id, "accountTaxId"),
        checks.text(given.buyer_reference, "buyerReference"),
        given.payment_days,
        checks.json_object(given.attributes, "attributes"),
        len(lines),
        *money.totals(((line.tax_percent, line.net) for line in lines.values()), currency),
        given.source_updated_at,
    )
    return Checked(header, given.status is None, list(lines.values()), elsewhere)


def _checked_line(line: LineInput, position: int, currency: str) -> SavedLine:
    checks.between(line.number, 1, 2**31 - 1, "lines", position, "number")
    quantity = checks.above_zero(line.quantity, "lines", position, "quantity")
    unit_price = checks.amount(line.unit_price, "lines", position, "unitPrice")
    discount = checks.percent(line.discount_percent, "lines", position, "discountPercent")
    return SavedLine(
        line.number,
        checks.code(line.item, "lines", position, "item"),
        checks.text(line.description, "lines", position, "description"),
        quantity,
        checks.optional_code(line.unit, "lines", position, "unit"),
        unit_price,
        discount,
        checks.percent(line.tax_percent, "lines", position, "taxPercent"),
        line.stocked,
        money.rounded(money.line_amount(quantity, unit_price, discount), currency),
    )


def _checked_elsewhere(line: LineInput, position: int, fields: set[str]) -> dict[tuple[int, str], Decimal]:
    totals: dict[tuple[int, str], Decimal] = {}
    for index, (field, quantity) in enumerate(line.converted_elsewhere):
        path = ("lines", position, "convertedElsewhere", index)
        if field not in fields:
            known = ", ".join(sorted(fields)) or "none"
            message = f"No conversion consumes {checks.quoted(field)} of this kind. Its fields are: {known}."
            raise invalid(message, *path, "pendingQuantityField")
        if (line.number, field) in totals:
            raise invalid(f"{field} is given twice.", *path, "pendingQuantityField")
        totals[line.number, field] = checks.at_least_zero(quantity, *path, "quantity")
    return totals
