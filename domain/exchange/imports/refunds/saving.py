"""Bringing the returns of a slice's orders in line with what their shop has given back."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from db.core.database import Transaction
from db.documents import imported_returns
from db.documents.documents import Key
from db.model.codes import DocumentStatus, Reason
from db.model.documents import Document
from db.model.imports import ImportedReturn
from db.model.kinds import SALES_RETURN
from db.setup import tenants
from domain.basics.checks import CODE_LENGTH
from domain.basics.days import local_day
from domain.basics.errors import Fault
from domain.documents.credits.loading import balances
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.save import lock_stored, write_documents
from domain.documents.saving.validation import Checked
from domain.documents.saving.withdrawing import withdraw_returns
from domain.exchange.imports.entries import Entry
from domain.exchange.imports.errors import Note
from domain.exchange.imports.refunds.lines import Content, content_for
from domain.exchange.imports.refunds.owing import Plan, Refund, Standing, Step, plan
from domain.exchange.imports.report import Report
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log

_BILLED_EARLIER = (
    "Its order was billed before version 0.3.0, so a return that names no invoice may have credited this "
    "already. Cancel it if so, and release it if not."
)
_MAY_BE_LEFT_OUT = (
    "The file has no total, so the refunded units may be missing from its order already. "
    "Cancel it if so, and release it if not."
)

Told = dict[Key, tuple[Entry[DocumentInput], Refund]]  # by the order's key


@dataclass(slots=True)
class _Case:
    entry: Entry[DocumentInput]
    refund: Refund
    standing: Standing
    plan: Plan

    def note(self, message: str) -> Note:
        return Note(self.entry.rows[0], None, message, self.entry.name)


@dataclass
class _New:
    case: _Case
    step: Step
    serial: int

    @property
    def key(self) -> Key:
        order, suffix = self.case.standing.order, f"-R{self.serial}"
        return Key(SALES_RETURN, order.company, order.number[: CODE_LENGTH - len(suffix)] + suffix)

    @cached_property
    def content(self) -> Content:
        return content_for(self.step, self.case.standing)

    @property
    def remembered(self) -> ImportedReturn:
        order, (amount, total, _) = self.case.standing.order, self.step
        return ImportedReturn(order.company, order.number, self.serial, self.key.number, amount, total)


class Followed(NamedTuple):
    return_ids: list[int]  # of the orders' imported returns that now wait
    uncredited: dict[int, Entry[DocumentInput]]  # by id, the cancelled orders for which none waits


async def follow_refunds(tx: Transaction, caller: Caller, log: Log, told: Told, report: Report) -> Followed:
    if not told:
        return Followed([], {})
    standings = await _load(tx, caller.tenant_id, told)
    cases = [_Case(*told[key], standings[key], plan(told[key][1], standings[key])) for key in told]
    await _withdraw(tx, caller, log, cases, report)
    saved = await _save(tx, caller, log, await _numbered(tx, caller.tenant_id, cases), report)
    waiting, uncredited = [], {}
    for case in cases:
        standing, order = case.standing, case.standing.order
        own = [x.document.id for each, x in standing.own_waiting if each not in case.plan.withdrawn]
        waiting += own
        is_credited = own or case.plan.steps or (standing.invoices and not standing.left)
        if case.refund.is_cancelled and order.status is DocumentStatus.CANCELLED and not is_credited:
            uncredited[order.id] = case.entry
        if case.plan.due < min(standing.credited, standing.asked_for):
            credited = f"{standing.credited} {order.currency} of it is credited"
            report.note(case.note(f"{credited}, though its shop has now given back only {case.plan.due}."))
    return Followed([*waiting, *saved], uncredited)


async def _load(tx: Transaction, tenant_id: int, told: Told) -> dict[Key, Standing]:
    """The orders are locked, so no other import saves a return for them."""
    orders = await lock_stored(tx, tenant_id, list(told))
    found = {
        key: Standing(each.document, is_invoiced_elsewhere=told[key][0].is_invoiced_elsewhere)
        for key, each in orders.items()
    }
    by_number = {(key.company, key.number): each for key, each in found.items()}
    for own in await tx.all(imported_returns.of_orders(tenant_id, list(found))):
        by_number[own.company, own.order_number].imported.append(own)
    # Its returns are locked first, so that none is converted while the credits are read.
    ids = [each.order.id for each in found.values()]
    await _load_returns(tx, tenant_id, by_number)
    invoices = await balances(tx, tenant_id, ids)
    by_invoice: dict[tuple[str, str], Standing] = {}
    for each in found.values():
        each.invoices = invoices[each.order.id]
        own_invoices = [x.invoice for x in each.invoices if len(x.lines) == len(x.invoice.lines)]
        by_invoice |= {(invoice.company, invoice.number): each for invoice in own_invoices}
    await _load_returns(tx, tenant_id, by_invoice)
    return found


async def _load_returns(tx: Transaction, tenant_id: int, named: dict[tuple[str, str], Standing]) -> None:
    originals = [Key(SALES_RETURN, *each) for each in named]
    if keys := await tx.all(imported_returns.naming(tenant_id, originals)) if originals else []:
        for key, stored in (await lock_stored(tx, tenant_id, keys)).items():
            if standing := named.get((key.company, stored.document.original_number or "")):
                standing.returns[key.number] = stored


async def _withdraw(
    tx: Transaction, caller: Caller, log: Log, cases: Sequence[_Case], report: Report
) -> None:
    outdated = [
        (case, own, case.standing.returns[own.number]) for case in cases for own in case.plan.withdrawn
    ]
    done = await withdraw_returns(tx, caller, log, [(own, stored) for _, own, stored in outdated])
    for case, own, stored in outdated:
        why = "none of it is billed" if not (case.plan.due or case.standing.invoices) else "it no longer fits"
        if stored.document.id in done:
            report.note(case.note(f"Its waiting return {own.number} is cancelled, since {why}."))
        else:
            message = f"Its waiting return {own.number} could not be cancelled, though {why}."
            report.ignore([case.entry.locate(Fault(Reason.SAVE_IGNORED, message))])


async def _numbered(tx: Transaction, tenant_id: int, cases: Sequence[_Case]) -> list[_New]:
    """An order's returns count on from its last one, past any number that someone else has used."""
    numbered: dict[Key, _New] = {}
    last = {id(case): max((own.serial for own in case.standing.imported), default=0) for case in cases}
    open_steps = [(case, step) for case in cases for step in case.plan.steps]
    while open_steps:
        tried = []
        for case, step in open_steps:
            last[id(case)] += 1
            tried.append(_New(case, step, last[id(case)]))
        taken = await lock_stored(tx, tenant_id, [each.key for each in tried])
        numbered |= {each.key: each for each in tried if each.key not in taken and each.key not in numbered}
        open_steps = [(each.case, each.step) for each in tried if numbered.get(each.key) is not each]
    return list(numbered.values())


async def _save(tx: Transaction, caller: Caller, log: Log, new: Sequence[_New], report: Report) -> list[int]:
    if not new:
        return []
    clock = await tx.one(tenants.clock(caller.tenant_id))
    last_old_id = await tx.one(imported_returns.last_id_before_refunds(caller.tenant_id))
    by_number = {(each.key.company, each.key.number): each for each in new}

    def complete(checked: Checked, *_: object) -> None:
        document = checked.document
        each = by_number[document.company, document.number]
        document.refund_total = each.step.refund_total
        if why := _why_held(each, last_old_id):
            document.status, document.hold_reason = DocumentStatus.ON_HOLD, why

    given = [_as_input(each, local_day(clock.now, clock.zone(each.key.company))) for each in new]
    saved = await write_documents(tx, caller, log, given, locked={}, vet=complete)
    for fault in (*saved.faults, *saved.ignored):
        each = new[int(fault.path[1])]
        amount = f"{each.step.amount} {each.case.standing.order.currency}"
        message = f"Its return of {amount} is not saved. {fault.message}"
        report.ignore([each.case.entry.locate(replace(fault, message=message, path=()))])
    made = [(by_number[document.company, document.number], document) for document in saved.documents]
    for each, document in made:
        report.refund(each.case.note(_said_of(document, is_shared=each.content.is_shared)), document)
    await tx.run(imported_returns.remember(caller.tenant_id, [each.remembered for each, _ in made]))
    return [document.id for document in saved.documents]


def _as_input(new: _New, today: dt.date) -> DocumentInput:
    order, step = new.case.standing.order, new.step
    is_first = step.prepaid and step.amount == step.refund_total  # a file dates only the first refund
    return DocumentInput(
        SALES_RETURN,
        new.key.number,
        order.company,
        order.branch,
        (new.case.refund.date if is_first else None) or today,
        order.currency,
        account=order.account,
        buyer=order.buyer,
        attributes=order.attributes,
        prepaid=step.prepaid,
        prices_include_tax=True,
        original_number=order.number,
        lines=new.content.lines,
    )


def _why_held(new: _New, last_old_id: int) -> str | None:
    if any(each.invoice.id <= last_old_id for each in new.case.standing.invoices):
        return _BILLED_EARLIER
    refund, returns = new.case.refund, new.case.standing.returns
    if held := [x.number for x in new.case.plan.withdrawn if returns[x.number].document.is_on_manual_hold]:
        return f"It takes the place of {held[0]}, which someone had put on hold."
    if new.case.plan.may_be_correction:
        order = new.case.standing.order
        return (
            f"Its order comes to {order.payable} {order.currency} here and to {refund.total} in its shop, "
            "so this refund may be for a correction that is billed already. Cancel it if it is that "
            "correction, lower it if a part is, and release it if not."
        )
    return _MAY_BE_LEFT_OUT if refund.may_be_left_out and not refund.is_cancelled else None


def _said_of(saved: Document, *, is_shared: bool) -> str:
    amount = f"{saved.payable} {saved.currency}"
    cause = f"its refund of {amount}" if saved.prepaid else f"the {amount} that is billed and not refunded"
    sharing = " The file does not show what that was for, so it is shared among the order's tax rates."
    held = f" It is on hold. {saved.hold_reason}" if saved.hold_reason else ""
    return f"The return {saved.number} is for {cause}.{sharing if is_shared else ''}{held}"
