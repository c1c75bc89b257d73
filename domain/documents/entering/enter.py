"""Saving one document that rests on what a person saw: that there was none, or what it said."""

from dataclasses import dataclass, replace

from db.core.database import Transaction, transactional
from db.core.errors import Conflict
from db.documents import free_numbers
from db.documents.documents import Key
from db.model.codes import Reason, Role
from db.model.documents import Deletion, Document
from db.model.kinds import traits
from domain.basics import checks
from domain.basics.digests import digest
from domain.basics.errors import Fault, Refusal, invalid, refusal
from domain.documents.entering.as_given import as_given
from domain.documents.saving.editing import Stored, check_not_made
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.save import Saved, write_documents
from domain.documents.saving.validation import Checked
from domain.foundation.access import request_keys
from domain.foundation.access.caller import Caller
from domain.foundation.activity import wording
from domain.foundation.activity.bulk import logged
from domain.foundation.activity.recording import record_no_change

_SERIAL_WIDTH = 6


@dataclass(frozen=True, slots=True)
class Entry:
    given: DocumentInput  # without a number, it takes the next free one
    expected: DocumentInput | None  # None: it is new
    keeps_attributes: bool


@transactional
async def enter_document(tx: Transaction, caller: Caller, entry: Entry, request_key: str | None) -> Saved:
    caller.require(Role.OPERATOR)
    asked, work = digest(entry).hex(), "enter document"
    if earlier := await request_keys.outcome_if_done(tx, caller, request_key, work):
        if earlier["asked"] != asked:
            (fault,) = request_keys.did_arrive(
                f"saved {earlier['number']} as it was then. Nothing more was saved."
            ).faults
            raise Refusal(replace(fault, document_id=earlier["id"]))
        record_no_change(tx)
        return Saved([earlier["id"]])
    saved = await write_entry(tx, caller, entry)
    number = saved.documents[0].number if saved.documents else entry.given.number
    outcome = {"asked": asked, "id": saved.ids[0], "number": number}
    await request_keys.keep_outcome(tx, caller, request_key, work, outcome)
    return saved


async def write_entry(tx: Transaction, caller: Caller, entry: Entry) -> Saved:
    """The paths of its faults and notes start at `input`."""
    given, expected = entry.given, entry.expected
    if expected and _key(expected) != _key(given):
        raise invalid("A saved document keeps its kind, company and number.", "input", "number")
    is_unnumbered = not (expected or given.number)
    if is_unnumbered:
        given = replace(given, number=await _free_number(tx, caller.tenant_id, given))
    notes: list[Fault] = []

    def vet(edit: Checked, stored: Stored | None, _: Deletion | None) -> None:
        if stored and is_unnumbered:
            raise Conflict  # someone else has just taken it
        _check_as_expected(entry, stored.document if stored else None)
        if stored:
            if entry.keeps_attributes:
                edit.document.attributes = stored.document.attributes
            _check_stated_tax(stored.document, edit.document)
            notes.extend(_still_paid(stored.document, edit.document))

    with logged(tx, caller) as log:
        # What a person enters is no replay of a document that was deleted.
        saved = await write_documents(tx, caller, log, [given], vet=vet, is_anothers=lambda *_: True)
    if saved.faults:
        raise Refusal(*map(_in_input, saved.faults))
    saved.ignored, saved.notes = [*map(_in_input, saved.ignored)], [*map(_in_input, saved.notes), *notes]
    return saved


def _key(given: DocumentInput) -> Key:
    return Key(given.kind, given.company, given.number)


def _in_input(fault: Fault) -> Fault:
    return replace(fault, path=("input", *fault.path[2:]))


async def _free_number(tx: Transaction, tenant_id: int, given: DocumentInput) -> str:
    """M, for manual, keeps these apart from a shop's own numbers, whose next import would replace them."""
    kind, company = checks.code(given.kind, "input", "kind"), checks.code(given.company, "input", "company")
    prefix = f"{traits(kind).prefix}-M"
    serial = str(await tx.one(free_numbers.last_serial(tenant_id, kind, company, prefix, _SERIAL_WIDTH)) + 1)
    if len(serial) > _SERIAL_WIDTH:
        raise invalid(f"No number is left after {prefix}{'9' * _SERIAL_WIDTH}. Give one.", "input", "number")
    return prefix + serial.zfill(_SERIAL_WIDTH)


def _check_as_expected(entry: Entry, stored: Document | None) -> None:
    named = f"{traits(entry.given.kind).title} {entry.given.number}"
    if entry.expected is None:
        if stored:
            message = f"{named} exists already. Give this one another number, or none."
            raise Refusal(Fault(Reason.INVALID_INPUT, message, ("number",), stored.id))
        return
    if stored is None:
        raise refusal(Reason.VERSION_CHANGED, f"{named} was deleted after you opened it.")
    check_not_made(stored, "number")
    if changed := _changes(entry.expected, as_given(stored), keeps_attributes=entry.keeps_attributes):
        message = f"{named} was changed after you opened it: {changed}."
        raise Refusal(Fault(Reason.VERSION_CHANGED, message, (), stored.id))


def _changes(seen: DocumentInput, now: DocumentInput, *, keeps_attributes: bool) -> str:
    unseen = ["lines", "status", "source_updated_at", *(["attributes"] if keeps_attributes else [])]
    before, after = ({line.number: line for line in each.lines} for each in (seen, now))
    lines = [str(n) for n in sorted(before | after) if before.get(n) != after.get(n)]
    named = lines and f"line{'s' if lines[1:] else ''} {wording.several(lines)}"
    return ", ".join(filter(None, (wording.changes(seen, now, without=unseen), named or "")))


def _check_stated_tax(old: Document, new: Document) -> None:
    """An amount of tax holds only for what it was worked out on, unless a stated total vouches for it."""
    amounts = [tax.amount for tax in new.taxes]
    is_kept = any(amounts) and amounts == [tax.amount for tax in old.taxes]
    if is_kept and new.stated_total is None and new.net != old.net:
        message = (
            f"Its stated tax is on a net of {old.net} {old.currency}, and that is now {new.net}. "
            "Give the new tax, or the total that it comes to now."
        )
        raise refusal(
            Reason.TOTAL_MISMATCH, message, "taxes", amounts.index(next(filter(None, amounts))), "amount"
        )


def _still_paid(old: Document, new: Document) -> list[Fault]:
    if not (old.prepaid and new.prepaid and new.payable > old.payable):
        return []
    message = (
        f"It still counts as paid in full, though it came to {old.payable} {old.currency} "
        f"and now comes to {new.payable} {new.currency}."
    )
    return [Fault(Reason.TOTAL_MISMATCH, message, ("input", "prepaid"), old.id)]
