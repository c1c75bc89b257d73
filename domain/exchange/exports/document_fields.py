"""A document as rows of a table, and as a JSON record."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any

from pydantic.alias_generators import to_camel

from db.model.codes import NOT_ISSUED, AdjustmentType, TaxCategory
from db.model.documents import (
    ANY_TAX,
    BY_OWN_TAXES,
    EXACT,
    ZERO,
    Document,
    GivenHeader,
    GivenLine,
    Party,
    Seller,
    Tax,
    Taxed,
)
from db.model.fields import Json, declared
from db.model.kinds import traits
from domain.basics.wording import plain
from domain.documents.money import tax_in_company_currency
from domain.documents.tax_categories import exemption_reasons, shown_category
from domain.exchange.books.line_amounts import by_line
from domain.exchange.exports.formats import cells, side_by_side

# Columns keep their places, since programs may count them. A field that is not named here comes last.
_FIRST = """kind number status company branch date currency account accountName accountAddress accountTaxId
    buyerReference paymentDays dueDate line item description quantity unit unitPrice discountPercent
    taxPercent netAmount sourceDocumentNumber sourceLineNumber documentNetAmount documentTaxAmount
    documentTotalAmount note deliveryDate dueAtMonthEnd prepaid pricesIncludeTax taxCategory
    taxExemptionReason exchangeRate statedTotal accountCity accountPostalCode accountRegion accountCountry
    accountEmail accountEndpoint sourceDate creditReason documentAllowanceAmount documentChargeAmount
    documentRoundingAmount documentDueAmount documentCompanyTaxAmount stocked lineAmount
    lineTaxCategory lineTaxAmount signedNetAmount signedTaxAmount signedTotalAmount
    shipToName shipToAddress shipToCity shipToPostalCode shipToRegion shipToCountry customerOrderNumber
    taxCountry paidAmount marketplace needsShipping isBusinessOrder orderNumber despatchNumber deliveryStart
    documentCollectedTaxAmount collectedBy shippingAmount discountAmount taxAmount taxName
    taxable statedTax lineDeliveryDate lineDespatchNumber lineCustomerOrderNumber""".split()  # noqa: SIM905

Readers = dict[str, Callable[[Any], object]]  # for each name, how to get its value


def _readers(paths: dict[str, str]) -> Readers:
    return {name: attrgetter(path) for name, path in paths.items()}


def _party(prefix: str, attribute: str, shape: type[Party]) -> Readers:
    return _readers({to_camel(f"{prefix}_{f.name}"): f"{attribute}.{f.name}" for f in declared(shape)})


def _prefixed(prefix: str, name: str) -> str:
    return f"{prefix}{name[0].upper()}{name[1:]}"


def _adjusted(type_: AdjustmentType, amount: str, document: Document) -> Decimal:
    amounts = [getattr(each, amount) for each in document.adjustments if each.type is type_]
    return sum(amounts, ZERO.quantize(document.net))


def _collected(document: Document) -> Decimal:
    amounts = [tax.tax_amount for tax in document.tax_by_rate if tax.collected_by]
    return sum(amounts, ZERO.quantize(document.net))


def _collectors(document: Document) -> str | None:
    return ", ".join(dict.fromkeys(tax.collected_by for tax in document.taxes if tax.collected_by)) or None


def _tax_name(document: Document) -> str | None:
    """Of its own tax, with the rate as shops write it. Several have no one rate."""
    match [tax for tax in document.tax_by_rate if tax.name]:
        case []:
            return None
        case [tax]:
            return tax.name if tax.is_effective else f"{tax.name} {plain(tax.percent)}%"
    return ANY_TAX


def _own_percent(entry: Taxed) -> Decimal | None:
    return None if entry.rate == BY_OWN_TAXES else entry.tax_percent


def _category(line: GivenLine) -> TaxCategory | None:
    return line.tax_category if line.tax_percent is None else shown_category(*line.rate)


_NOT_SCALAR = ("buyer", "attributes", "source_updated_at", "adjustments", "taxes")
_WORKED_OUT = (
    *("status", "due_date", "source_date", "credit_reason"),
    *("order_number", "despatch_number", "delivery_start"),
)
_HEAD: Readers = {
    **_readers({f.api_name: f.name for f in declared(GivenHeader) if f.name not in _NOT_SCALAR}),
    **_party("account", "buyer", Party),
    **_readers({to_camel(name): name for name in _WORKED_OUT}),
    "paidAmount": attrgetter("paid"),
    "collectedBy": _collectors,
    "dueAtMonthEnd": lambda document: bool(document.due_at_month_end),
    "taxExemptionReason": exemption_reasons,
}
_TOTALS: Readers = {
    **_readers({"netAmount": "net", "taxAmount": "tax", "totalAmount": "total"}),
    "allowanceAmount": partial(_adjusted, AdjustmentType.ALLOWANCE, "net_amount"),
    "chargeAmount": partial(_adjusted, AdjustmentType.CHARGE, "net_amount"),
    **_readers({"roundingAmount": "rounding", "dueAmount": "due_amount"}),
    "companyTaxAmount": tax_in_company_currency,
    "collectedTaxAmount": _collected,
}
# A row has no room for lists, so it has its adjustments and its stated tax as an import reads them.
_FLATTENED: Readers = {
    "shippingAmount": partial(_adjusted, AdjustmentType.CHARGE, "billed_amount"),
    "discountAmount": partial(_adjusted, AdjustmentType.ALLOWANCE, "billed_amount"),
    "taxAmount": lambda document: document.tax if document.states_its_tax and document.tax else None,
    "taxName": _tax_name,
}
_LINE: Readers = {
    **_readers({"line" if f.name == "number" else f.api_name: f.name for f in declared(GivenLine)}),
    "taxCategory": _category,
    **_readers(
        {to_camel(name): name for name in ("delivery_date", "despatch_number", "customer_order_number")}
    ),
    "netAmount": attrgetter("net"),
    "sourceDocumentNumber": attrgetter("source_document_number"),
    "sourceLineNumber": attrgetter("source_line_number"),
}
_ADJUSTMENT = _readers(
    {to_camel(name): name for name in ("type", "reason", "net_amount", "percent", "order_number")}
    | {"amount": "billed_amount", "taxCategory": "tax_category"}
) | {"taxPercent": _own_percent}
_TAX: Readers = {
    **_readers({f.api_name: f.name for f in declared(Tax)}),
    "percent": lambda tax: None if tax.is_effective else tax.percent,
}

_IN_RECORD = _HEAD | _TOTALS | _party("seller", "seller", Seller) | {"attributes": attrgetter("attributes")}
_HEAD_IN_ROW = _HEAD | _FLATTENED | {_prefixed("document", name): read for name, read in _TOTALS.items()}
# Named as the importer names them, apart from the document's own.
_LINE_IN_ROW = {
    _prefixed("line", name) if name in ("amount", *_HEAD) else name: read for name, read in _LINE.items()
}
_SIGNED = ["signedNetAmount", "signedTaxAmount", "signedTotalAmount"]

ONE_KIND = list(dict.fromkeys([*_FIRST, *_HEAD_IN_ROW, *_LINE_IN_ROW]))
# Where invoices and credit notes meet, the first amounts that a reader comes to are those that may be summed.
MIXED_KINDS = list(dict.fromkeys([*_FIRST[: _FIRST.index("account")], *_SIGNED, *ONE_KIND]))


def columns(
    names: Sequence[str], documents: Sequence[Document], old_through: dt.date
) -> Iterator[Iterable[str]]:
    """With a cell for each line. Neighbouring fields of the document are written once, as one column."""
    lines = [line for document in documents for line in document.lines]
    owners = [place for place, document in enumerate(documents) for _ in document.lines]
    percents = [percent for document in documents for percent in _percents(document, old_through)]
    shared: dict[str, Sequence[object]] = {**_shared_amounts(documents), "taxPercent": percents}
    for is_head, run in groupby(names, _HEAD_IN_ROW.__contains__):
        if is_head:
            heads = side_by_side(cells([*map(_HEAD_IN_ROW[name], documents)]) for name in run)
            yield map(heads.__getitem__, owners)
        else:
            yield from (cells(shared.get(name) or [*map(_LINE_IN_ROW[name], lines)]) for name in run)


def _percents(document: Document, old_through: dt.date) -> Iterable[Decimal | None]:
    """Of its lines. The files of a period that was closed with every percent in them keep those."""
    if document.date <= old_through:
        return (line.tax_percent or ZERO for line in document.lines)
    return map(_own_percent, document.lines)


def _shared_amounts(documents: Sequence[Document]) -> dict[str, list[Decimal]]:
    taxes: list[Decimal] = []
    signed_nets: list[Decimal] = []
    signed_taxes: list[Decimal] = []
    for document in documents:
        own_nets, own_taxes = by_line(document)
        taxes += own_taxes
        signed_nets += _signed(own_nets, document)
        signed_taxes += _signed(own_taxes, document)
    signed = signed_nets, signed_taxes, [*map(EXACT.add, signed_nets, signed_taxes)]
    return dict(zip(_SIGNED, signed, strict=True), lineTaxAmount=taxes)


def record(document: Document, old_through: dt.date) -> Json:
    lines = zip(document.lines, _percents(document, old_through), by_line(document)[1], strict=True)
    return _read(_IN_RECORD, document) | {
        **dict(zip(_SIGNED, _signed([document.net, document.tax, document.total], document), strict=True)),
        "taxByRate": [_read(_TAX, tax) for tax in document.tax_by_rate],
        "adjustments": [_read(_ADJUSTMENT, adjustment) for adjustment in document.adjustments],
        "lines": [
            _read(_LINE, line) | {"taxPercent": percent, "taxAmount": tax} for line, percent, tax in lines
        ],
    }


def _signed(amounts: list[Decimal], document: Document) -> list[Decimal]:
    sign = 0 if document.status in NOT_ISSUED else traits(document.kind).sign
    return amounts if sign == 1 else [EXACT.plus(EXACT.multiply(each, sign)) for each in amounts]  # never -0


def _read(readers: Readers, value: object) -> Json:
    return {name: read(value) for name, read in readers.items()}
