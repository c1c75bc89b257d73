"""Crediting an amount, charges or lines of one invoice in one step, with a return where that takes one."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NoReturn

from db.batches.submissions import SubmissionRow
from db.core.database import Database, Transaction, transactional
from db.documents import documents, originals
from db.model.codes import DocumentStatus, Reason, Role
from db.model.documents import Document
from db.model.kinds import INVOICE, SALES_RETURN
from db.setup import conversions, tenants
from domain.basics import checks
from domain.basics.days import local_day
from domain.basics.digests import digest
from domain.basics.errors import NO_ACCESS, Fault, Refusal, invalid, refusal
from domain.batches.preview.entries import WithTargets
from domain.batches.preview.preview import preview
from domain.batches.submit.receipt import Receipt
from domain.batches.submit.selection import LinePick, Selection
from domain.batches.submit.submit import Request, accept, earlier_calls, replayed
from domain.conversions import crediting, options
from domain.conversions.usable import first_crediting
from domain.documents.credits import refunded, requests
from domain.documents.credits.creditable import Creditable, load_creditable
from domain.documents.credits.requests import CreditRequest
from domain.documents.entering.enter import Entry, write_entry
from domain.foundation.access.caller import Caller

_INVOICE_ID = ("input", "invoiceId")


@dataclass(frozen=True, slots=True)
class CreditPreview:
    errors: Sequence[Fault] = ()
    notes: Sequence[Fault] = ()
    credit_note: Document | None = None
    version: str | None = None


class _Rehearsed(Exception):
    """Rolls the return back."""

    def __init__(self, found: CreditPreview) -> None:
        self.found = found


@transactional
async def credit_invoice(
    tx: Transaction, caller: Caller, asked: CreditRequest, key: str, *, can_send: bool
) -> Receipt:
    """It submits only what a dry run credits, so that no return stays behind for a credit that must fail."""
    caller.require(Role.OPERATOR)
    checks.code(key, "submissionKey", longest=checks.LABEL_LENGTH)
    call = SubmissionRow(1, digest("credit invoice"), digest(asked), [], {})
    if receipt := replayed(tx, await earlier_calls(tx, caller, key, call, "submissionKey"), call):
        return receipt
    await tx.run(documents.lock(caller.tenant_id, [asked.invoice_id]))
    selection, _ = await _prepare(tx, caller, asked, can_send)
    return await accept(tx, caller, Request(selection, key), call, [], can_send=can_send)


async def preview_credit(
    db: Database, caller: Caller, asked: CreditRequest, *, can_send: bool
) -> CreditPreview:
    caller.require(Role.OPERATOR)
    try:
        return await _rehearse(db, caller, asked, can_send)
    except Refusal as refused:
        return CreditPreview(refused.faults)
    except _Rehearsed as rehearsed:
        return rehearsed.found


@transactional
async def _rehearse(tx: Transaction, caller: Caller, asked: CreditRequest, can_send: bool) -> NoReturn:
    _, found = await _prepare(tx, caller, asked, can_send)
    raise _Rehearsed(found)


async def _prepare(
    tx: Transaction, caller: Caller, asked: CreditRequest, can_send: bool
) -> tuple[Selection, CreditPreview]:
    """Lines go without a return where that comes to the same, since only then can they rebill afterwards."""
    left = _as_expected(await load_creditable(tx, caller.reach, asked.invoice_id), asked)
    asked = requests.spelt_out(asked, left)
    requests.check(asked, left)
    goods = requests.goods_of(asked, left)
    given = checks.json_object(asked.options, "input", "options")
    if given.pop(crediting.REBILL.key, None):
        message = "Only a plain credit of an invoice or of its lines can have the order invoiced again."
        raise invalid(message, "input", "options", crediting.REBILL.key)
    definitions = await tx.all(conversions.visible(caller.reach))

    def conversion(kind: str) -> str:
        if definition := first_crediting(definitions, kind):
            return definition.key
        message = f"None of your conversions credits {'invoices' if kind == INVOICE else 'returns'}."
        raise refusal(Reason.CONVERSION_NOT_AVAILABLE, message, "input")

    async def tried(selection: Selection) -> tuple[Document, CreditPreview]:
        found = await _dry_run(tx, caller, selection, can_send)
        again = refunded.given_again(left.invoice, found.targets[0])
        if again and not asked.further_units:
            raise Refusal(*(replace(each, path=("input", "furtherUnits")) for each in again))
        others = [note for note in found.notes if note.code is not Reason.ALREADY_REFUNDED]
        notes = [*again, *(replace(note, document_id=None, line_id=None) for note in others)]
        return found.targets[0], CreditPreview((), notes, found.targets[0], left.version)

    if goods and not asked.prepaid:
        selection = Selection(conversion(INVOICE), options=given | {crediting.REBILL.key: False})
        if asked.everything:
            selection = replace(selection, document_ids=[asked.invoice_id])
        else:
            selection = replace(selection, lines=[LinePick(line.id, quantity) for line, quantity in goods])
        credit, found = await tried(selection)
        if asked.everything or requests.has_the_charges(credit, asked, left):
            return selection, found
    key, date = conversion(SALES_RETURN), await _return_date(tx, caller, left, given)
    entry = Entry(requests.as_return(asked, goods, left, date), None, keeps_attributes=False)
    return_ids = (await write_entry(tx, caller, entry)).ids
    await tx.run(originals.mark_one_step(return_ids))
    selection = Selection(key, return_ids, options=given)
    return selection, (await tried(selection))[1]


def _as_expected(left: Creditable | None, asked: CreditRequest) -> Creditable:
    if left is None:
        raise refusal(Reason.NOT_FOUND, f"This invoice {NO_ACCESS}", *_INVOICE_ID)
    invoice = left.invoice
    if invoice.status in (DocumentStatus.VOID, DocumentStatus.CANCELLED, DocumentStatus.DRAFT):
        message = f"{invoice.number} is {invoice.status}, so nothing of it can be credited."
        raise refusal(Reason.CRITERIA_NOT_MET, message, *_INVOICE_ID)
    if asked.expected_version not in (None, left.version):
        message = (
            f"Nothing was credited, since the credits or returns of {invoice.number} have changed after you "
            f"saw them. {left.balance.left_total} {invoice.currency} is left of it"
            f"{', less what a batch is crediting now' if left.is_in_a_batch else ''}."
        )
        raise refusal(Reason.SELECTION_CHANGED, message, "input", "expectedVersion")
    if left.is_in_a_batch:  # the dry run would not count it
        message = f"Another batch is crediting {invoice.number}. Wait for it, or cancel it."
        raise refusal(Reason.HELD_BY_ANOTHER_BATCH, message, *_INVOICE_ID)
    return left


async def _return_date(
    tx: Transaction, caller: Caller, left: Creditable, given: dict[str, object]
) -> dt.date:
    """Today, unless its credit note is dated earlier."""
    clock = await tx.one(tenants.clock(caller.tenant_id))
    today = local_day(clock.now, clock.zone(left.invoice.company))
    date = checks.as_date(given.get(options.DOCUMENT_DATE.key))
    return min(today, checks.date(date, "input", "options", options.DOCUMENT_DATE.key) or today)


async def _dry_run(tx: Transaction, caller: Caller, selection: Selection, can_send: bool) -> WithTargets:
    found = WithTargets()
    try:
        await preview(tx, caller, selection, can_send=can_send, result=found)
        faults = [*found.rejected_records, *found.unavailable_lines]
    except Refusal as refused:
        faults = list(refused.faults)
    if faults:
        raise Refusal(*map(_in_input, faults))
    return found


def _in_input(fault: Fault) -> Fault:
    """Its ids may be those of a return that is rolled back."""
    own = fault.path[1:] if "options" in fault.path else ()
    return Fault(fault.code, fault.message, ("input", *own))
