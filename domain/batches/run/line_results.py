"""What each line of a chunk is told."""

from collections.abc import Mapping
from decimal import Decimal

from db.model.batches import HeldLine, LineResult
from db.model.codes import LineStatus, Reason
from domain.basics import checks
from domain.basics.wording import plain
from domain.batches.run.offers import Offer
from domain.batches.submit.selection import line_name
from domain.conversions.actions.api import Result, Verdict


def _said_of(line: HeldLine, message: str) -> str:
    return f"{line_name(line.document_number, line.line_number, line.item)}: {message[: checks.TEXT_LENGTH]}"


def failed(line: HeldLine, reason: Reason, message: str) -> LineResult:
    return LineResult(line, LineStatus.FAILED, Reason(reason), _said_of(line, message))


def skipped(line: HeldLine, message: str) -> LineResult:
    return LineResult(line, LineStatus.SKIPPED, Reason.NOTHING_PRODUCED, _said_of(line, message))


def of(offer: Offer, quantity: Decimal | None, verdict: Verdict | None) -> LineResult:
    line = offer.held
    if quantity is None:
        return failed(line, *verdict) if verdict else skipped(line, "the action made no document for it.")
    if quantity == line.requested_quantity:
        return LineResult(line, LineStatus.SUCCEEDED, processed=quantity)
    why = "No more was pending, or the action took no more."
    if verdict or offer.line.is_negative:
        why = verdict.message if verdict else "A discount goes in step with its goods."
    message = _said_of(line, f"{plain(quantity)} of {plain(line.requested_quantity)} was converted. {why}")
    return LineResult(line, LineStatus.SUCCEEDED, Reason.PARTLY_CONVERTED, message, quantity)


def why_record_fails(
    result: Result, asked: Mapping[int, Offer], quantities: Mapping[int, Decimal]
) -> Verdict | None:
    """Outside bulk execution, a record succeeds or fails whole."""
    refused = [(offer, result.verdicts[i]) for i, offer in asked.items() if i in result.verdicts]
    if refused:
        offer, verdict = min(refused, key=lambda each: each[1].reason is Reason.WAITS_FOR_GOODS)
        return Verdict(
            Reason(verdict.reason), _said_of(offer.held, f"{verdict.message} The whole record failed.")
        )
    for line_id, offer in asked.items():
        if quantities and quantities.get(line_id) != offer.most:
            message = _said_of(offer.held, "it was not converted in full, so the record failed.")
            return Verdict(Reason.ACTION_REFUSED, message)
    return None
