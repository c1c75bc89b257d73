"""How much of an order is to be credited, and how much of that no credit note or return covers yet."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from db.model.codes import DocumentStatus
from db.model.documents import ZERO, Document
from db.model.imports import ImportedReturn
from domain.documents import money
from domain.documents.credits.balance import Balance
from domain.documents.saving.editing import Stored

_WAITING = (DocumentStatus.CONFIRMED, DocumentStatus.ON_HOLD)


class Refund(NamedTuple):
    """What a shop says of an order."""

    amount: Decimal  # all that it has paid back so far
    is_in_full: bool  # whatever the amount
    states_amount: bool  # in this export
    is_cancelled: bool
    date: dt.date | None
    may_be_left_out: bool  # of the order's lines, and no total tells
    kept: Decimal | None  # where its total does tell
    total: Decimal | None  # before refunds


class Step(NamedTuple):
    """A return to save."""

    amount: Decimal
    refund_total: Decimal
    prepaid: bool


@dataclass(slots=True)
class Standing:
    """An order, with all that has followed from it."""

    order: Document
    invoices: Sequence[Balance] = ()
    returns: dict[str, Stored] = field(default_factory=dict)  # those that name it or an invoice, by number
    imported: list[ImportedReturn] = field(default_factory=list)  # oldest first
    is_invoiced_elsewhere: bool = False

    @property
    def credited(self) -> Decimal:
        return money.total([each.refunded_total for each in self.invoices])

    @property
    def left(self) -> Decimal:
        return money.total([each.left_total for each in self.invoices])

    @property
    def left_of_paid(self) -> Decimal:
        return money.total([each.left_total for each in self.invoices if not each.invoice.due_amount])

    @property
    def asked_for(self) -> Decimal:
        """The most that imports have had its credits come to."""
        return max((each.refund_total for each in self.imported if not each.is_withdrawn), default=ZERO)

    @property
    def own_waiting(self) -> list[tuple[ImportedReturn, Stored]]:
        found = ((each, self.returns.get(each.number)) for each in self.imported)
        return [(each, stored) for each, stored in found if stored and _pending(stored)]


class Plan(NamedTuple):
    due: Decimal  # what the order's credits are to come to
    withdrawn: list[ImportedReturn]
    steps: list[Step]
    may_be_correction: bool  # the refund may be for what the order was lowered by here


def plan(refund: Refund, standing: Standing) -> Plan:
    lowered = _lowered_by(refund, standing)
    corrected = min(lowered, _ruled_out(standing))
    paid, due = _owed(refund, standing, corrected)
    withdrawn = [
        each
        for each, stored in standing.own_waiting
        if not each.is_withdrawn and _is_outdated(each, stored.document, standing.order, paid, due)
    ]
    level, steps = _covered(standing, withdrawn), []
    for total, prepaid in ((paid, True), (due, False)):
        if total > level:
            steps.append(Step(total - level, total, prepaid))
            level = total
    is_partial = not (refund.is_in_full or refund.is_cancelled)
    return Plan(due, withdrawn, steps, may_be_correction=is_partial and lowered > corrected)


def _lowered_by(refund: Refund, standing: Standing) -> Decimal:
    """How far a billed order and its invoices are below the shop's total. `kept` allows for that already."""
    if not (standing.invoices and refund.total) or refund.kept is not None:
        return ZERO
    return max(ZERO, refund.total - max(standing.order.payable, standing.credited + standing.left))


def _ruled_out(standing: Standing) -> Decimal:
    """The partial refunds that a person has waived, and that no credit by hand stands in for."""
    partial = [x for x in standing.imported if not x.is_withdrawn and x.refund_total < standing.order.payable]
    waived = money.total([_waived(each, standing.returns.get(each.number)) for each in partial])
    return min(waived, _covered(standing, ()) - _credited_or_waiting(standing, ()))


def _owed(refund: Refund, standing: Standing, corrected: Decimal) -> tuple[Decimal, Decimal]:
    """What the shop has paid back of what is billed here, and all that is to be credited."""
    order, billed = standing.order, standing.credited + standing.left
    is_over = order.status in (DocumentStatus.CANCELLED, DocumentStatus.CLOSED)
    most = billed if is_over or standing.is_invoiced_elsewhere else order.payable
    most += corrected  # it counts as covered, though it has taken nothing off the invoices that stand
    paid = refund.amount if refund.kept is None else min(refund.amount, order.payable - refund.kept)
    is_all_paid = refund.is_in_full and not refund.states_amount
    paid = money.rounded(most if is_all_paid else max(ZERO, min(paid, most)), order.currency)
    is_cancelled = refund.is_cancelled and order.status is DocumentStatus.CANCELLED  # and not reopened
    return paid, money.rounded(most, order.currency) if is_cancelled or refund.is_in_full else paid


def _is_outdated(own: ImportedReturn, saved: Document, order: Document, paid: Decimal, due: Decimal) -> bool:
    has_moved = (saved.branch, saved.currency) != (order.branch, order.currency)
    was_paid_since = not saved.prepaid and saved.payable == own.amount > own.refund_total - paid
    return own.refund_total > due or was_paid_since or has_moved


def _credited_or_waiting(standing: Standing, withdrawn: Sequence[ImportedReturn]) -> Decimal:
    own = {each.number for each in standing.imported}
    level = standing.credited + money.total(
        [_pending(x) for n, x in standing.returns.items() if n not in own]
    )
    for each, stored in standing.own_waiting:
        if each not in withdrawn:
            level = max(level, min(level + _pending(stored), each.refund_total))
    return level


def _covered(standing: Standing, withdrawn: Sequence[ImportedReturn]) -> Decimal:
    """What the credits will come to once all that waits is converted, and what a person has ruled out."""
    level = _credited_or_waiting(standing, withdrawn)
    kept = [each for each in standing.imported if not each.is_withdrawn and each not in withdrawn]
    waived = money.total([_waived(each, standing.returns.get(each.number)) for each in kept])
    # A credit by hand may stand in for a return that was waived, so the two are not added up beyond it.
    return max(level, min(level + waived, max((each.refund_total for each in kept), default=ZERO)))


def _waived(own: ImportedReturn, stored: Stored | None) -> Decimal:
    """By deleting, cancelling or lowering it. A conversion closes one that other credits have covered."""
    stands = stored and stored.document.status in (*_WAITING, DocumentStatus.CLOSED)
    return max(ZERO, own.amount - stored.document.payable) if stored and stands else own.amount


def _pending(stored: Stored) -> Decimal:
    saved = stored.document
    if saved.status not in _WAITING:
        return ZERO
    done = {pool.line_id: pool.converted + pool.elsewhere for pool in stored.pools}
    left = money.total([money.worth(line, line.quantity - done.get(line.id, ZERO)) for line in saved.lines])
    whole = money.total([money.worth(line, line.quantity) for line in saved.lines])
    return money.rounded(money.fraction_of(saved.payable, left, whole), saved.currency) if whole else ZERO
