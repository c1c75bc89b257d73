"""The fields that a file can give, and how their names are matched."""

import datetime as dt
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum

from pydantic.alias_generators import to_camel

from db.model.documents import GivenHeader, GivenLine, Party
from db.model.fields import Form, declared
from db.model.kinds import SALES_ORDER
from domain.documents.saving.inputs import BUYER_PREFIX
from domain.imports.values.cells import Cell, read_answer, read_status, read_text
from domain.imports.values.dates import read_date, read_moment
from domain.imports.values.notation import DATE_ORDER, DECIMAL_MARK, Notation
from domain.imports.values.numbers import read_number, read_percentage, read_price, read_whole_number

ATTRIBUTES = "attributes"
CONVERTED_ELSEWHERE = "convertedElsewhere"


@dataclass(frozen=True, slots=True)
class Format:
    read: Callable[[Cell, str], object]  # takes the cell and the file's choice of notation
    notation: Notation | None = None


TEXT = Format(lambda cell, _: read_text(cell))
ANSWER = Format(lambda cell, _: read_answer(cell))
STATUS = Format(lambda cell, _: read_status(cell))
NUMBER = Format(read_number, DECIMAL_MARK)
PRICE = Format(read_price, DECIMAL_MARK)
PERCENTAGE = Format(read_percentage, DECIMAL_MARK)
WHOLE_NUMBER = Format(read_whole_number, DECIMAL_MARK)
DATE = Format(read_date, DATE_ORDER)
MOMENT = Format(read_moment, DATE_ORDER)


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    format: Format = TEXT
    required: bool = False
    of_line: bool = False
    default: str | None = None  # for when neither a column nor a constant gives it


_FORMATS: dict[object, Format] = {
    str: TEXT,
    bool: ANSWER,
    Decimal: PRICE,
    dt.date: DATE,
    dt.datetime: MOMENT,
    Form.CODE: TEXT,
    Form.CURRENCY: TEXT,
    Form.DAYS: WHOLE_NUMBER,
    Form.PERCENT: PERCENTAGE,
    Form.QUANTITY: NUMBER,
}


def _fields_of(shape: type, *, prefix: str = "", of_line: bool = False) -> list[Field]:
    """Each field of the model that one cell can hold."""
    return [
        Field(
            to_camel(prefix + each.name),
            _FORMATS[each.form],
            each.is_required,
            of_line,
            _DEFAULTS.get(each.name),
        )
        for each in declared(shape)
        if each.form in _FORMATS
    ]


_DEFAULTS = {"kind": SALES_ORDER}
_DOCUMENT_FIELDS = (
    *_fields_of(GivenHeader),
    Field("status", STATUS),
    *_fields_of(Party, prefix=BUYER_PREFIX),
    Field(f"{ATTRIBUTES}.route"),
    Field(f"{ATTRIBUTES}.salesExecutive"),
    Field("line", WHOLE_NUMBER, of_line=True),
    *(each for each in _fields_of(GivenLine, of_line=True) if each.name != "amount"),
    Field(f"{CONVERTED_ELSEWHERE}.pendingInvoiceQuantity", NUMBER, of_line=True),
    Field(f"{CONVERTED_ELSEWHERE}.pendingReceiptQuantity", NUMBER, of_line=True),
)
_STOCK_FIELDS = (
    Field("company", required=True),
    Field("branch", required=True),
    Field("item", required=True),
    Field("onHand", NUMBER, required=True),
    Field("expectedOnHand", NUMBER),
)


def folded(name: str) -> str:
    """A name without the differences that matching ignores."""
    return re.sub(r"[\s_.-]", "", name).casefold()


class Subject(Enum):
    """What a file holds. `key` names one of them within the two fields of `scope`."""

    DOCUMENTS = (_DOCUMENT_FIELDS, "number", ("kind", "company"))
    STOCK = (_STOCK_FIELDS, "item", ("company", "branch"))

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
        if member and self is Subject.DOCUMENTS:
            if folded(family) == folded(ATTRIBUTES):
                return Field(f"{ATTRIBUTES}.{member}")
            if folded(family) == folded(CONVERTED_ELSEWHERE):
                return Field(f"{CONVERTED_ELSEWHERE}.{member}", NUMBER, of_line=True)
        return None
