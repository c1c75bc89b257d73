"""The fields that a file can give, and how their names are matched."""

import datetime as dt
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, StrEnum
from typing import Any

from pydantic.alias_generators import to_camel, to_snake

from db.model.codes import DocumentStatus, InvoiceFormat, TaxCategory
from db.model.company_rates import GivenExchangeRate, GivenItemRate
from db.model.documents import GivenHeader, GivenLine, Party
from db.model.fields import Form, declared
from db.model.kinds import SALES_ORDER
from db.model.setup import AccountRow
from domain.documents.dropping.fates import RestFate
from domain.documents.saving.inputs import BUYER_PREFIX
from domain.exchange.imports.values.cells import Cell, read_answer, read_text
from domain.exchange.imports.values.codes import read_choice, read_country, read_currency, read_postal_code
from domain.exchange.imports.values.dates import read_date, read_moment
from domain.exchange.imports.values.months import read_month
from domain.exchange.imports.values.notation import DATE_ORDER, DECIMAL_MARK, Notation
from domain.exchange.imports.values.numbers import (
    read_number,
    read_percentage,
    read_price,
    read_shops_rate,
    read_whole_number,
)
from domain.exchange.imports.values.payments import PaymentStage, read_payment

ATTRIBUTES = "attributes"
CONVERTED_ELSEWHERE = "convertedElsewhere"
INVOICING_FIELD = "pendingInvoiceQuantity"
NAMED_TAXES = range(1, 6)


@dataclass(frozen=True, slots=True)
class Format:
    read: Callable[[Cell, str], object]  # takes the cell and the file's choice of notation
    notation: Notation | None = None


def _one_of(choices: type[StrEnum]) -> Format:
    return Format(lambda cell, _: read_choice(choices, cell))


TEXT = Format(read_text)
ANSWER = Format(lambda cell, _: read_answer(cell))
STATUS = _one_of(DocumentStatus)
NUMBER = Format(read_number, DECIMAL_MARK)
PRICE = Format(read_price, DECIMAL_MARK)
PERCENTAGE = Format(read_percentage, DECIMAL_MARK)
WHOLE_NUMBER = Format(read_whole_number, DECIMAL_MARK)
DATE = Format(read_date, DATE_ORDER)
MOMENT = Format(read_moment, DATE_ORDER)
PAYMENT = Format(read_payment)


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    argument: str  # its name in the model
    format: Format = TEXT
    required: bool = False
    of_line: bool = False
    default: str | None = None  # for when neither a column nor a constant gives it
    stand_in: str | None = None  # a field that will do in place of this required one
    is_for_layouts: bool = False  # a header of the same name is not enough to give it
    gives: tuple[str, ...] = ()  # the fields that are worked out from it


_FORMATS: dict[object, Format] = {
    str: TEXT,
    bool: ANSWER,
    Decimal: PRICE,
    dt.date: DATE,
    dt.datetime: MOMENT,
    TaxCategory: _one_of(TaxCategory),
    InvoiceFormat: _one_of(InvoiceFormat),
    Form.CODE: TEXT,
    Form.COUNTRY: Format(lambda cell, _: read_country(cell)),
    Form.CURRENCY: Format(lambda cell, _: read_currency(cell)),
    Form.DAYS: WHOLE_NUMBER,
    Form.EMAIL: TEXT,
    Form.ENDPOINT: TEXT,
    Form.LANGUAGE: TEXT,
    Form.ORDINAL: WHOLE_NUMBER,
    Form.PERCENT: PERCENTAGE,
    Form.QUANTITY: NUMBER,
}
_POSTAL_CODE: dict[str, Any] = {"format": Format(lambda cell, _: read_postal_code(cell))}


def _fields_of(shape: type, prefix: str = "", **particulars: dict[str, Any]) -> list[Field]:
    """Each field of the model that one cell can hold, with what files do otherwise."""
    return [
        replace(
            Field(to_camel(prefix + each.name), prefix + each.name, _FORMATS[each.form], each.is_required),
            **{"of_line": shape is GivenLine, **particulars.get(each.name, {})},
        )
        for each in declared(shape)
        if each.form in _FORMATS
    ]


def _own(name: str, format: Format = TEXT, **traits: Any) -> Field:
    """A field that only files have."""
    return Field(name, name if "." in name else to_snake(name).removeprefix("line_"), format, **traits)


_DOCUMENT_FIELDS = (
    *_fields_of(GivenHeader, kind={"default": SALES_ORDER}, ship_to_postal_code=_POSTAL_CODE),
    _own("status", STATUS),
    *_fields_of(Party, BUYER_PREFIX, postal_code=_POSTAL_CODE),
    *(_own(name, PRICE) for name in ("shippingAmount", "discountAmount", "taxAmount")),
    _own("taxName"),
    _own(f"{ATTRIBUTES}.route"),
    _own(f"{ATTRIBUTES}.salesExecutive"),
    *_fields_of(
        GivenLine,
        number={"name": "line", "required": False},
        item={"stand_in": "description"},
        unit_price={"stand_in": "lineAmount"},
        amount={"name": "lineAmount"},
        tax_category={"name": "lineTaxCategory"},
    ),
    _own(f"{CONVERTED_ELSEWHERE}.{INVOICING_FIELD}", NUMBER, of_line=True),
    _own(f"{CONVERTED_ELSEWHERE}.pendingReceiptQuantity", NUMBER, of_line=True),
    _own("cancelled", ANSWER, is_for_layouts=True),
    _own("refundedInFull", ANSWER, is_for_layouts=True),
    _own("refundDate", DATE, is_for_layouts=True),
    _own("invoicedElsewhere", ANSWER, is_for_layouts=True),
    _own("accountCompany", is_for_layouts=True, gives=("accountName",)),
    _own("shipToCompany", is_for_layouts=True, gives=("shipToName",)),
    *(_own(f"billTo{part}", is_for_layouts=True) for part in ("Address", "City", "Region")),
    _own("billToPostalCode", is_for_layouts=True, **_POSTAL_CODE),
    _own("billToCountry", _FORMATS[Form.COUNTRY], is_for_layouts=True),
    _own("accountVatId", is_for_layouts=True, gives=("accountTaxId",)),
    _own("paymentMethod", PAYMENT, is_for_layouts=True, gives=("prepaid",)),
    _own("paymentStage", _one_of(PaymentStage), is_for_layouts=True, gives=("paidAmount",)),
    *(
        _own(f"{part}Amount", PRICE, is_for_layouts=True)
        for part in ("fee", "marketplaceTax", "refunded", "outstanding", "subtotal")
    ),
    _own("marketplaceTaxPercent", Format(read_shops_rate), is_for_layouts=True),
    *(_own(f"tax{n}Name", is_for_layouts=True) for n in NAMED_TAXES),
    *(_own(f"tax{n}Amount", PRICE, is_for_layouts=True) for n in NAMED_TAXES),
    _own("lineCancelled", ANSWER, of_line=True, is_for_layouts=True),
    _own("lineNeedsShipping", ANSWER, of_line=True, is_for_layouts=True, gives=("needsShipping",)),
    _own("lineInvoicedQuantity", NUMBER, of_line=True, is_for_layouts=True),
    _own("lineOwnDiscount", PRICE, of_line=True, is_for_layouts=True, gives=("discountPercent",)),
    *(_own(name, of_line=True, is_for_layouts=True) for name in ("lineShipment", "lineShipmentItem")),
    _own("lineTaxName", of_line=True, is_for_layouts=True),
    *(
        _own(f"line{part}Amount", PRICE, of_line=True, is_for_layouts=True)
        for part in ("Shipping", "Discount", "Fee", "Tax", "MarketplaceTax", "Exact")
    ),
)
# A shop's order is saved without any of these that is faulty, and held.
DISPENSABLE = frozenset(
    [
        *(party + part for party in ("account", "shipTo") for part in ("Name", "Address", "City", "Region")),
        *(party + part for party in ("account", "shipTo") for part in ("PostalCode", "Country", "Company")),
        *("accountEmail", "accountTaxId", "accountVatId", "customerOrderNumber", "deliveryDate"),
        *("isBusinessOrder", "invoicedElsewhere", "outstandingAmount", "subtotalAmount", "paymentMethod"),
        *("marketplaceTaxPercent", "taxable", "lineNeedsShipping", "lineInvoicedQuantity", "lineExactAmount"),
        *("lineOwnDiscount", "refundDate", "billToPostalCode", "billToCountry"),
    ]
)
_STOCK_FIELDS = (
    *(_own(name, required=True) for name in ("company", "branch", "item")),
    _own("onHand", NUMBER, required=True),
    _own("expectedOnHand", NUMBER),
)
_ACCOUNT_FIELDS = tuple(
    _fields_of(AccountRow, company={"required": True}, code={"required": True}, postal_code=_POSTAL_CODE)
)
_ITEM_RATE_FIELDS = tuple(_fields_of(GivenItemRate, tax_percent={"required": True}))
_EXCHANGE_RATE_FIELDS = tuple(
    _fields_of(GivenExchangeRate, month={"format": Format(read_month, DATE_ORDER)}, rate={"required": True})
)


_CONFIRMATION_FIELDS = (
    *(_own(name, required=True) for name in ("number", "reference")),
    _own("item", required=True, of_line=True, stand_in="line"),
    _own("line", WHOLE_NUMBER, of_line=True),
    _own("quantity", NUMBER, required=True, of_line=True),
    _own("company"),
    _own("date", DATE),
    _own("rest", _one_of(RestFate)),
    _own(f"{ATTRIBUTES}.trackingNumber"),
)


def folded(name: str) -> str:
    """A name without the differences that matching ignores."""
    return re.sub(r"[\s_.-]", "", name).casefold()


class Subject(Enum):
    """What a file holds. `key` names one of them within the fields of `scope`."""

    DOCUMENTS = (_DOCUMENT_FIELDS, "number", ("kind", "company"))
    STOCK = (_STOCK_FIELDS, "item", ("company", "branch"))
    ACCOUNTS = (_ACCOUNT_FIELDS, "code", ("company", "company"))
    ITEM_RATES = (_ITEM_RATE_FIELDS, "item", ("company", "country"))
    EXCHANGE_RATES = (_EXCHANGE_RATE_FIELDS, "currency", ("company", "month"))
    CONFIRMATIONS = (_CONFIRMATION_FIELDS, "number", ("company", "reference"))

    def __init__(self, fields: tuple[Field, ...], key: str, scope: tuple[str, str]) -> None:
        self.fields = fields
        self.key = key
        self.scope = scope
        self._by_name = {folded(field.name): field for field in fields}

    def field(self, name: str) -> Field | None:
        """The field of that name. Attributes and pending-quantity fields may have any name."""
        if listed := self._by_name.get(folded(name)):
            return listed
        family, _, member = (part.strip() for part in name.partition("."))
        if member and self in (Subject.DOCUMENTS, Subject.CONFIRMATIONS):
            if folded(family) == folded(ATTRIBUTES):
                return _own(f"{ATTRIBUTES}.{member}")
            if folded(family) == folded(CONVERTED_ELSEWHERE) and self is Subject.DOCUMENTS:
                return _own(f"{CONVERTED_ELSEWHERE}.{member}", NUMBER, of_line=True)
        return None


@dataclass(frozen=True, slots=True)
class Column:
    field: Field
    header: str
    index: int
    meanings: Mapping[str, str]  # by the folded cell
    joins: bool = False  # it adds to the field's earlier columns, and does not only stand in for them
