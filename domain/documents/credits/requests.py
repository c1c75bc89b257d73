"""What a person asks to have credited of one invoice, and the return that says the same."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import count
from typing import Any, NamedTuple

from db.model.codes import AdjustmentType, Reason
from db.model.documents import EXACT, MILLIONTH, Document, Party
from db.model.kinds import SALES_RETURN
from db.model.sources import SourceLine
from domain.basics import checks
from domain.basics.errors import invalid, refusal
from domain.basics.wording import listed, plain
from domain.documents.credits.creditable import Creditable
from domain.documents.credits.draft import exceeds
from domain.documents.money import rounded, worth
from domain.documents.saving.inputs import DocumentInput, LineInput

_ONE = Decimal(1)

Goods = list[tuple[SourceLine, Decimal]]


class AskedCharge(NamedTuple):
    reason: str
    amount: Decimal | None = None  # with tax; None: all that is left of it


@dataclass(frozen=True, slots=True)
class CreditRequest:
    invoice_id: int
    lines: Sequence[tuple[int, Decimal | None]] = ()  # by id; None: all that is left of it
    charges: Sequence[AskedCharge] = ()
    amount: Decimal | None = None  # with tax
    tax_percent: Decimal | None = None  # of the amount
    everything: bool = False
    prepaid: bool = False
    further_units: bool = False  # than those that a shop has refunded
    options: Any = None
    expected_version: str | None = None

    @property
    def has_amounts(self) -> bool:
        return self.amount is not None or any(each.amount is not None for each in self.charges)


def spelt_out(asked: CreditRequest, left: Creditable) -> CreditRequest:
    """Everything is the lines and charges that are left, or the money once no line is."""
    if not asked.everything:
        return asked
    if asked.lines or asked.charges or asked.has_amounts:
        raise invalid("Ask for everything or for some of it, but not both.", "input", "everything")
    if lines := [(line.id, None) for line in left.invoice.lines if line.pending > 0]:
        charges = [AskedCharge(each.reason) for each in left.charges().values() if each.left > 0]
        return replace(asked, lines=lines, charges=charges)
    if not left.balance.left_total:
        raise refusal(Reason.NOTHING_PENDING, f"{left.invoice.number} is credited in full.", "input")
    return replace(asked, amount=left.balance.left_total)


def check(asked: CreditRequest, left: Creditable) -> None:
    if not (asked.lines or asked.charges or asked.has_amounts):
        raise invalid("Say what to credit: an amount, a charge or some lines.", "input")
    if asked.lines and asked.has_amounts:
        raise invalid("An amount does not go with lines. Credit one after the other.", "input", "lines")
    if asked.tax_percent is not None:
        if asked.amount is None:
            raise invalid("A tax rate only goes with an amount.", "input", "taxPercent")
        checks.percent(asked.tax_percent, "input", "taxPercent")
    _check_money(asked.amount, left.invoice.currency, "input", "amount")
    _check_charges(asked.charges, left)


def _check_money(amount: Decimal | None, currency: str, *path: str | int) -> None:
    if amount is not None and checks.above_zero(amount, *path) != rounded(amount, currency):
        raise invalid(f"{plain(amount)} has more decimals than {currency} has.", *path)


def _check_charges(asked: Sequence[AskedCharge], left: Creditable) -> None:
    invoice, charges, so_far = left.invoice, left.charges(), set()
    for position, (reason, amount) in enumerate(asked):
        path = "input", "charges", position
        if (charge := charges.get(reason.casefold())) is None:
            names = [checks.quoted(each.reason) for each in charges.values()]
            message = f"{invoice.number} has no charge {checks.quoted(reason)}."
            raise refusal(Reason.NOT_FOUND, message + (f" It has {listed(names)}." if names else ""), *path)
        if charge in so_far:
            raise invalid(f"The charge {checks.quoted(reason)} is given twice.", *path)
        if charge.left <= 0:
            message = f"Nothing is left of {charge.reason} on {invoice.number}."
            raise refusal(Reason.EXCEEDS_INVOICE, message, *path)
        _check_money(amount, invoice.currency, *path, "amount")
        so_far.add(charge)


def goods_of(asked: CreditRequest, left: Creditable) -> Goods:
    invoice = left.invoice
    lines, goods = {line.id: line for line in invoice.lines}, []
    for position, (line_id, quantity) in enumerate(asked.lines):
        path = "input", "lines", position
        if (line := lines.pop(line_id, None)) is None:
            raise invalid(f"This is no line of {invoice.number}, or it is given twice.", *path, "lineId")
        wanted = line.pending if quantity is None else checks.above_zero(quantity, *path, "quantity")
        if not 0 < wanted <= line.pending:
            what = f"{plain(wanted or line.quantity)} of {line.item}"
            raise exceeds(what, plain(line.pending), f"line {line.number} of {invoice.number}")
        goods.append((line, wanted))
    return goods


def has_the_charges(credit: Document, asked: CreditRequest, left: Creditable) -> bool:
    """Whether a credit note for the lines alone takes along just those that are asked for, in full."""
    taken: defaultdict[str, Decimal] = defaultdict(Decimal)
    for each in credit.adjustments:
        if each.type is AdjustmentType.CHARGE and each.source_id and each.signed_amount:
            taken[each.reason.casefold()] += each.signed_amount
    charges = left.charges(with_tax=left.invoice.prices_include_tax)
    return taken == {name: charges[name].left for name in (x.reason.casefold() for x in asked.charges)}


def as_return(asked: CreditRequest, goods: Goods, left: Creditable, date: dt.date) -> DocumentInput:
    """Goods have their line's number and price, so that the return uses up just that line."""
    invoice = left.invoice
    with_tax = invoice.prices_include_tax or not goods
    lines = [
        LineInput(
            *(line.number, line.item, quantity, EXACT.quantize(worth(line, _ONE), MILLIONTH)),
            *(line.description, line.unit),
            stocked=not line.is_negative,
        )
        for line, quantity in goods
    ]
    numbers, charges = count(max([0, *(x.number for x in lines)]) + 1), left.charges(with_tax=with_tax)

    def money(name: str, amount: Decimal, percent: Decimal | None = None) -> LineInput:
        item = name[: checks.CODE_LENGTH].strip()
        return LineInput(next(numbers), item, _ONE, amount, name, tax_percent=percent, stocked=False)

    for reason, amount in asked.charges:
        charge = charges[reason.casefold()]
        lines.append(money(charge.reason, amount or charge.left))
    if asked.amount:
        lines.append(money("Refund", asked.amount, asked.tax_percent))
    return DocumentInput(
        *(SALES_RETURN, "", invoice.company, invoice.branch, date, invoice.currency),
        account=invoice.account,
        buyer=Party(name=invoice.buyer.name),
        prepaid=asked.prepaid,
        prices_include_tax=with_tax,
        original_number=invoice.number,
        lines=lines,
    )
