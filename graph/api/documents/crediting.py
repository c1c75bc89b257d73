"""Crediting one invoice in one step."""

import datetime as dt
from decimal import Decimal
from typing import Annotated, Any, NamedTuple

import strawberry
from strawberry.scalars import JSON

from db.model import documents as model
from db.model.codes import TaxCategory
from domain.batches.credit_invoice import credit_invoice, preview_credit
from domain.documents.credits import creditable, refunded
from domain.documents.credits.requests import AskedCharge, CreditRequest
from domain.documents.money import rounded
from graph import ids
from graph.api.batches.batches import SubmitConversionPayload
from graph.api.documents.entering import DocumentFigures
from graph.context import Info
from graph.describe import argument, field, filled, optional, read
from graph.types.batches.submitting import LinePickInput
from graph.types.documents.documents import Document
from graph.types.errors import Answer, UserError, answer


@strawberry.input(description="One of an invoice's charges, such as its shipping.")
class ChargePickInput:
    reason: str = field("What the charge is for, in any case.")
    amount: Decimal | None = optional("With tax. Left out: all that is left of it.")


@strawberry.input(description="What to credit of one invoice. An amount does not go with lines.")
class CreditInvoiceInput:
    invoice_id: strawberry.ID = field("The invoice.")
    amount: Decimal | None = optional("Money, with tax.")
    tax_percent: Decimal | None = optional("The amount's rate. Left out: all, by what is left of each.")
    charges: list[ChargePickInput] | None = optional("No other charge is credited.")
    lines: list[LinePickInput] | None = optional("Goods, as they were billed.")
    everything: bool = field("All that is left, in place of those.", default=False)
    prepaid: bool = field("Whether the money is already paid out.", default=False)
    further_units: bool = field(
        "Whether the goods are others than those that a shop has already refunded.", default=False
    )
    options: JSON | None = optional("Such as reason, restock, documentDate and send.")
    expected_version: str | None = optional(
        "The version that you saw. If the invoice has another now, nothing is credited."
    )


Input = Annotated[CreditInvoiceInput, argument("What to credit.")]


def _to_request(given: CreditInvoiceInput) -> CreditRequest:
    return CreditRequest(
        **filled(
            given,
            invoice_id=ids.row_id(given.invoice_id),
            lines=[(ids.row_id(each.line_id), filled(each).get("quantity")) for each in given.lines or ()],
            charges=[AskedCharge(**filled(each)) for each in given.charges or ()],
        )
    )


class _AtRate(NamedTuple):
    percent: Decimal
    category: TaxCategory | None
    amount: Decimal


@strawberry.type(description="What is left of an invoice at one rate.")
class CreditableRate:
    percent: Decimal = field("Under an invoice's own sales taxes, the sum of their percents.")
    category: TaxCategory = field("The category.")
    amount: Decimal = field("With tax.")


@strawberry.type(description="What is left of an invoice's charges with one reason.")
class CreditableCharge:
    reason: str = field("What it is for.")
    left: Decimal = field("With tax.", name="amount")


@strawberry.type(description="What a shop's refunds have given back for the item of an invoice's line.")
class RefundedLine:
    line_id: strawberry.ID = field("The invoice's line.", read("line.id"))
    amount: Decimal = field("With tax.")
    credit_note_numbers: list[str] = field("The credit notes of those refunds.")


def _rates(root: creditable.Creditable) -> Any:
    balance, currency = root.balance, root.invoice.currency
    return [
        _AtRate(balance.invoiced[rate].percent, rate[1], rounded(left.gross, currency))
        for rate, left in balance.left.items()
        if left.gross > model.ZERO
    ]


_VERSION = "It changes with the invoice's credits and waiting returns. Give it as expectedVersion."


@strawberry.type(description="What is left to credit of an invoice.")
class Creditable:
    version: str = field(_VERSION)
    invoiced_amount: Decimal = field("Its total with the rounding.", read("balance.invoiced_total"))
    credited_amount: Decimal = field("By its standing credit notes.", read("balance.credited_total"))
    left_amount: Decimal = field("With tax.", read("balance.left_total"))
    rates: list[CreditableRate] = field("Those of which something is left.", _rates)
    charges: list[CreditableCharge] = field(
        "Those of which something is left.", lambda root: [x for x in root.charges().values() if x.left > 0]
    )
    refunded_lines: list[RefundedLine] = field(
        "The open lines that a shop has refunded money for, which used up none of their quantity.",
        lambda root: refunded.refunded_lines(root.invoice),
    )
    returns: list[Document] = field("Those that name it or its orders, and are not credited yet.")


@strawberry.type(description="What creditInvoice would do.")
class CreditPreview:
    errors: list[UserError] = field("Why it would be refused. If there are any, the rest is empty.")
    notes: list[UserError] = field("As on a conversion's preview.")
    credit_note: DocumentFigures | None = field("What it would come to.")
    document_date: dt.date | None = field(
        "The date that it would have.", lambda root: root.credit_note and root.credit_note.date
    )
    version: str | None = field(_VERSION)


def _creditable(info: Info, invoice_id: Annotated[strawberry.ID, argument("The invoice.")]) -> Any:
    return creditable.load_creditable(info.context, info.context.reach, ids.row_id(invoice_id))


def _preview(info: Info, input: Input) -> Any:
    context = info.context
    return preview_credit(context.db, context.caller, _to_request(input), can_send=context.can_send)


async def _credit(
    info: Info,
    input: Input,
    submission_key: Annotated[str, argument("Your own unique key, as for submitConversion.")],
) -> Answer:
    asked = _to_request(input)
    return await answer(info, credit_invoice, asked, submission_key, can_send=info.context.can_send)


@strawberry.type
class Query:
    creditable: Creditable | None = field("What is left to credit of one invoice.", _creditable)
    preview_credit: CreditPreview = field("What creditInvoice would credit. It saves nothing.", _preview)


@strawberry.type
class Mutation:
    credit_invoice: SubmitConversionPayload = field(
        "Submits a credit for an amount, charges or lines of one invoice. It may save a return.",
        _credit,
    )
