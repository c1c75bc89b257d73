"""Typing and editing one document."""

import datetime as dt
from decimal import Decimal
from typing import Annotated, Any

import strawberry
from pydantic.alias_generators import to_camel
from strawberry.scalars import JSON

from db.model import documents as model
from db.model.codes import Role
from domain.batches.preview.entries import editable, preview_entry
from domain.documents.entering.enter import Entry, enter_document
from domain.documents.entering.former_buyer import left_by_former_buyer
from graph import ids
from graph.api.documents.documents import DocumentId, DocumentsPayload
from graph.context import Info
from graph.describe import RequestKey, argument, field, read
from graph.types.documents.as_input import as_json
from graph.types.documents.documents import TaxByRate
from graph.types.documents.inputs import DocumentInput, to_document
from graph.types.errors import Answer, UserError, answer

Input = Annotated[
    DocumentInput,
    argument("An empty number takes the next free one. Attributes that are left out stay as they are."),
]
Expected = Annotated[
    DocumentInput | None,
    argument("What editableDocument gave. If that has changed, nothing is saved. Left out: it must be new."),
]
Conversion = Annotated[str | None, argument("The key of the conversion that is to take it.")]


@strawberry.type(description="A saved document, ready for a form.")
class EditableDocument:
    input: JSON = field("The DocumentInput that saves it unchanged.", lambda root: as_json(root.given))
    input_by_rates: JSON | None = field(
        "The same with the rates that its stated tax and total prove, in their place. "
        "Null without a conversion, if it states neither, or if no rates come to the same.",
        lambda root: root.by_rates and as_json(root.by_rates),
    )


@strawberry.type(description="What a line would come to.")
class LineFigures:
    number: int = field("As in the input, also on a target.")
    amount: Decimal = field("Its total after discount, with tax if prices include it.")
    net: Decimal = field("Without tax, rounded.", name="netAmount")
    tax_percent: Decimal | None = field(
        "Null where it is left to the company or to the document's taxes.",
        lambda root: None if root.rate == model.BY_OWN_TAXES else root.tax_percent,
    )


@strawberry.type(description="What a document would come to.")
class DocumentFigures:
    account_name: str | None = field("The buyer's name.", read("buyer.name"))
    currency: str = field("An ISO 4217 code.")
    net: Decimal = field("Its lines less allowances plus charges, without tax.", name="netAmount")
    tax: Decimal = field("The sum of the tax at each rate.", name="taxAmount")
    total: Decimal = field("Net plus tax.", name="totalAmount")
    rounding: Decimal = field("What brings the total to the stated one.", name="roundingAmount")
    paid: Decimal = field("What is paid of it.", name="paidAmount")
    due_amount: Decimal = field("The total plus the rounding, less what is paid.")
    due_date: dt.date | None = field("When payment is due.")
    tax_by_rate: list[TaxByRate] = field("Lowest rate first.")
    lines: list[LineFigures] = field("Its lines.")


@strawberry.type(description="What entering a document would do.")
class DocumentPreview:
    errors: list[UserError] = field("Why it would be refused. If there are any, the rest is empty.")
    notes: list[UserError] = field("What the save's answer would note or ignore.")
    number: str | None = field(
        "As given, or the one that is free now.", lambda root: root.document and root.document.number
    )
    document: DocumentFigures | None = field("As it would be saved. A line without a rate is untaxed here.")
    targets: list[DocumentFigures] = field(
        "What the conversion would make of all that is pending, whatever the status and the stock."
    )
    obstacles: list[UserError] = field("What the conversion still needs, or why it would fail.")


def _entry(given: DocumentInput, expected: DocumentInput | None) -> Entry:
    keeps_attributes = given.attributes is strawberry.UNSET
    return Entry(to_document(given), to_document(expected) if expected else None, keeps_attributes)


def _editable(info: Info, id: DocumentId, conversion: Conversion = None) -> Any:
    return editable(info.context.db, info.context.caller, ids.row_id(id), conversion)


def _preview(info: Info, input: Input, expected: Expected = None, conversion: Conversion = None) -> Any:
    return preview_entry(info.context.db, info.context.caller, _entry(input, expected), conversion)


def _former_buyers_fields(
    info: Info,
    input: Annotated[DocumentInput, argument("The document as it is edited.")],
    expected: Annotated[DocumentInput, argument("What editableDocument gave.")],
) -> list[str]:
    info.context.caller.require(Role.OPERATOR)
    return [to_camel(name) for name in left_by_former_buyer(to_document(input), to_document(expected))]


async def _enter(
    info: Info, input: Input, expected: Expected = None, request_key: RequestKey = None
) -> Answer:
    return await answer(info, enter_document, _entry(input, expected), request_key)


@strawberry.type
class Query:
    editable_document: EditableDocument | None = field("One document, as an input.", _editable)
    preview_document: DocumentPreview = field(
        "Checks and prices what enterDocument would save, and saves nothing.", _preview
    )
    former_buyers_fields: list[str] = field(
        "If an edit names another buyer, the input's fields that still hold the former one's details.",
        _former_buyers_fields,
    )


@strawberry.type
class Mutation:
    enter_document: DocumentsPayload = field(
        "Saves one document, unless that would replace one that you have not seen as it is now.", _enter
    )
