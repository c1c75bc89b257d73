"""Submitting a selection."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace

from db.batches import batch_lists, submissions
from db.batches.submissions import SubmissionRow
from db.core import locks
from db.core.database import Database, Transaction, transactional
from db.core.session import Session
from db.model.codes import Reason, Role
from db.setup import tenants
from domain.basics import checks, limits
from domain.basics.digests import digest
from domain.basics.errors import invalid, refusal
from domain.batches.submit import picking, preview_token, rights
from domain.batches.submit.confirmed import submit_confirmed
from domain.batches.submit.hand_picked import CallInSubmission, submit_picked
from domain.batches.submit.receipt import Receipt
from domain.batches.submit.rejections import AllRejected
from domain.batches.submit.select_all import submit_matching
from domain.batches.submit.selection import Selection, check_selection, checked_options
from domain.batches.submit.submission import DEFAULT_PRIORITY, Submission
from domain.conversions.usable import converting, require_schedulable
from domain.exchange.mail.availability import check_send_option
from domain.foundation.access.caller import Caller
from domain.foundation.activity.recording import record_no_change

PAST_TOLERANCE = dt.timedelta(minutes=5)

_SELECTION = ("input", "selection")


@dataclass(frozen=True, slots=True)
class Request:
    selection: Selection
    key: str
    label: str | None = None
    priority: int = DEFAULT_PRIORITY
    run_at: dt.datetime | None = None
    part: int = 1
    total_parts: int = 1


async def submit(db: Database, caller: Caller, request: Request, *, can_send: bool = False) -> Receipt:
    outcome = await _submit(db, caller, request, can_send=can_send)
    if isinstance(outcome, AllRejected):
        raise outcome
    return outcome


@transactional
async def _submit(
    tx: Transaction, caller: Caller, request: Request, *, can_send: bool
) -> Receipt | AllRejected:
    caller.require(Role.SUBMITTER)
    checks.code(request.key, "input", "submissionKey", longest=checks.LABEL_LENGTH)
    selection = request.selection
    terms = digest(
        selection.conversion,
        selection.options or {},
        request.label,
        request.priority,
        request.run_at,
        request.total_parts,
    )
    call = SubmissionRow(request.part, terms, digest(replace(selection, options=None)), [], {})
    earlier = await earlier_calls(tx, caller, request.key, call, "input", "submissionKey")
    try:
        return replayed(tx, earlier, call) or await accept(
            tx, caller, request, call, earlier, can_send=can_send
        )
    except AllRejected as rejected:
        record_no_change(tx)
        return rejected


async def earlier_calls(
    tx: Transaction, caller: Caller, key: str, call: SubmissionRow, *path: str
) -> list[SubmissionRow]:
    """Locks the key, and refuses a call that does not go with them."""
    await tx.run(locks.submission_key(caller.user_id, key))
    earlier = await tx.all(submissions.parts(caller.user_id, key, call.part))
    batch_ids = _batch_ids(earlier)
    if batch_ids and await tx.all(batch_lists.out_of_reach(caller.reach, batch_ids)):
        message = "You used this submission key with a credential that has another scope. Use a new key."
        raise refusal(Reason.SUBMISSION_KEY_REUSED, message, *path)
    for each in earlier:
        if each.terms != call.terms or (each.part == call.part and each.selection != call.selection):
            message = (
                "This submission key was used with other input. Send the same input again, or use a new key."
            )
            raise refusal(Reason.SUBMISSION_KEY_REUSED, message, *path)
    return earlier


def _batch_ids(calls: Sequence[SubmissionRow]) -> list[int]:
    return sorted({batch_id for call in calls for batch_id in call.batch_ids})


def replayed(tx: Transaction, earlier: Sequence[SubmissionRow], call: SubmissionRow) -> Receipt | None:
    for each in earlier:
        if each.part == call.part:
            record_no_change(tx)
            return Receipt.replay(each.receipt)
    return None


async def accept(
    tx: Transaction,
    caller: Caller,
    request: Request,
    call: SubmissionRow,
    earlier: Sequence[SubmissionRow],
    *,
    can_send: bool,
) -> Receipt:
    """A call that is no repeat. It is kept with its receipt."""
    selection, batch_ids = request.selection, _batch_ids(earlier)
    submission = await _checked(tx, caller, request)
    definition = submission.conversion.definition
    rights.check_options(caller, definition, submission.options, *_SELECTION, "options")
    check_send_option(definition, submission.options, can_send, *_SELECTION, "options")
    match = await picking.match_of(tx, caller.reach, definition, selection, *_SELECTION)
    previewed = await preview_token.redeem(tx, caller.reach, definition, selection, match, *_SELECTION)
    submission = replace(submission, previewed=previewed)
    if match is not None:
        receipt = await submit_matching(tx, submission, match)
    elif selection.confirmations:
        receipt = await submit_confirmed(tx, submission, selection.confirmations, *_SELECTION)
    else:
        part = CallInSubmission(
            request.part, is_last=len(earlier) + 1 == request.total_parts, draft_ids=batch_ids
        )
        receipt = await submit_picked(tx, submission, selection, part, *_SELECTION)
    call = replace(call, batch_ids=receipt.batch_ids, receipt=receipt.as_json())
    await tx.run(submissions.add(caller.user_id, request.key, call))
    return receipt


async def find_receipt(session: Session, caller: Caller, key: str, part: int) -> Receipt | None:
    """What a resend would answer, for a caller who no longer has the input or no longer wants it sent."""
    caller.require(Role.SUBMITTER)
    checks.code(key, "submissionKey", longest=checks.LABEL_LENGTH)
    for call in await session.all(submissions.parts(caller.user_id, key, part)):
        if call.part == part and not await session.all(
            batch_lists.out_of_reach(caller.reach, call.batch_ids)
        ):
            return Receipt.replay(call.receipt)
    return None


async def _checked(tx: Transaction, caller: Caller, request: Request) -> Submission:
    selection = request.selection
    conversion = await converting(tx, caller.reach, selection.conversion, *_SELECTION, "conversion")
    check_selection(selection, *_SELECTION)
    checks.between(request.total_parts, 1, limits.PARTS, "input", "totalParts")
    checks.between(request.part, 1, request.total_parts, "input", "part")
    if selection.all_matching is not None and request.total_parts > 1:
        raise invalid(
            "allMatching takes any number of records in one call, so it has no parts.", "input", "totalParts"
        )
    if selection.confirmations and request.total_parts > 1:
        message = "Confirmations have no parts. Send them in several calls, each with a key of its own."
        raise invalid(message, "input", "totalParts")
    clock = await tx.one(tenants.clock(caller.tenant_id))
    if request.run_at:
        require_schedulable(conversion.definition, "input", "runAt")
        if request.run_at < clock.now - PAST_TOLERANCE:
            message = f"The run time is more than five minutes ago; it is now {clock.now:%Y-%m-%d %H:%M} UTC."
            raise refusal(Reason.RUN_TIME_IN_PAST, message, "input", "runAt")
        checks.date(request.run_at, "input", "runAt")
    return Submission(
        caller,
        conversion,
        clock,
        request.key,
        checked_options(conversion.definition, selection, *_SELECTION),
        checks.text(request.label, "input", "label", longest=checks.LABEL_LENGTH),
        request.priority,
        request.run_at,
        request.total_parts,
    )
