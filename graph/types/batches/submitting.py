"""Selections, and the receipts and previews that answer them."""

import datetime as dt
from decimal import Decimal
from typing import Any, NamedTuple

import strawberry
from strawberry.scalars import JSON

from db.batches import batch_lists
from domain.basics import limits
from domain.batches.preview.findings import Totals
from domain.batches.submit import receipt
from domain.batches.submit.selection import LinePick, Selection
from domain.batches.submit.submission import DEFAULT_PRIORITY
from domain.batches.submit.submit import Request
from graph import ids
from graph.context import Info
from graph.describe import field, filled, optional
from graph.types.batches.batches import Batch
from graph.types.batches.confirmations import ConfirmationCounts, ConfirmationInput, to_confirmation
from graph.types.errors import UserError
from graph.types.filters import DocumentFilter, to_filter


@strawberry.input(description="A quantity of one source line.")
class LinePickInput:
    line_id: strawberry.ID = field("The document line.")
    quantity: Decimal | None = optional("Left out: all that is available.")


@strawberry.input(
    description="What to convert: documentIds and lines, alone or together; or allMatching; or confirmations."
)
class SelectionInput:
    conversion: str = field("The conversion's key.")
    document_ids: list[strawberry.ID] | None = optional("Records, each with all its available lines in full.")
    lines: list[LinePickInput] | None = optional(
        "Single lines. Each overrides its record's pick for that line."
    )
    all_matching: DocumentFilter | None = optional("Every source that this filter matches.")
    exclude_document_ids: list[strawberry.ID] | None = optional("Records to leave out of allMatching.")
    confirmations: list[ConfirmationInput] | None = optional(
        "Sources by number, with what really happened to each. One that is rejected does not stop the others."
    )
    options: JSON | None = optional("An object with values for the conversion's options.")
    seen: list[LinePickInput] | None = optional("What the user saw as available. It only feeds changedLines.")
    preview_token: str | None = optional(
        "The token of this selection's preview. Records that have arrived or changed since are left out."
    )
    expected_available: list[LinePickInput] | None = optional(
        "What was available of picked lines when their quantities were chosen. "
        "If one now has more or less, a preview lists it in movedLines and a submission is refused."
    )


def to_selection(given: SelectionInput) -> Selection:
    values = filled(given)
    return Selection(
        given.conversion,
        ids.row_ids(values.get("document_ids", ())),
        _to_picks(values.get("lines", ())),
        to_filter(given.all_matching) if "all_matching" in values else None,
        ids.row_ids(values.get("exclude_document_ids", ())),
        values.get("options"),
        _to_picks(values.get("seen", ())),
        values.get("preview_token"),
        _to_picks(values.get("expected_available", ())) or None,
        [to_confirmation(each) for each in values.get("confirmations", ())] or None,
    )


def _to_picks(given: list[LinePickInput]) -> list[LinePick]:
    line_ids = ids.row_ids(pick.line_id for pick in given)
    return [LinePick(i, filled(pick).get("quantity")) for i, pick in zip(line_ids, given, strict=True)]


@strawberry.input(description="A selection to convert, and how.")
class SubmitConversionInput:
    selection: SelectionInput = field("What to convert.")
    key: str = field(
        "Your own unique key. Sending the same call again returns its first receipt.", name="submissionKey"
    )
    label: str | None = optional("A name for the batches.")
    priority: int = field("Lower runs first.", default=DEFAULT_PRIORITY)
    run_at: dt.datetime | None = optional("Reserve now and convert then. Needs a SCHEDULE conversion.")
    part: int = field("Which part this is, when a hand-picked selection comes in several calls.", default=1)
    total_parts: int = field("How many parts there are. The batches run once all have come.", default=1)


def to_request(given: SubmitConversionInput) -> Request:
    return Request(**filled(given, selection=to_selection(given.selection)))


@strawberry.type(description="A line that is taken for another quantity than was asked for or seen.")
class ChangedLine:
    line_id: strawberry.ID = field("The document line.")
    asked: Decimal = field("What was asked for or seen.", name="askedQuantity")
    taken: Decimal = field("What was available.", name="takenQuantity")


@strawberry.type(description="A picked line that has another quantity available than was expected.")
class MovedLine:
    document_id: strawberry.ID = field("Its record.")
    line_id: strawberry.ID = field("The document line.")
    available: Decimal = field(
        "What it has now. Expect that, to convert it all the same.", name="availableQuantity"
    )
    message: str = field("Both quantities, for people to read.")


_LEFT_FOR_LATER = "Orders that allMatching leaves, since they are to be delivered after the next day."


def _batches(root: receipt.Receipt, info: Info) -> Any:
    return info.context.all(batch_lists.by_ids(info.context.reach, root.batch_ids))


@strawberry.type(description="What one call of submitConversion did.")
class Receipt:
    batches: list[Batch] = field(
        "The submission's batches as they are now, less any that are deleted.", _batches
    )
    replayed: bool = field("Whether this repeats the answer to an earlier call.")
    staging_in_background: bool = field(
        "Whether a worker is to add the lines. They are then not counted here."
    )
    records_submitted: int = field(
        "Records or confirmations that were accepted, or records that allMatching found."
    )
    left_for_later: int = field(_LEFT_FOR_LATER)
    lines_queued: int = field("Lines that were reserved.")
    lines_excluded: int = field("Unavailable lines that were staged as skipped.")
    failed_validation: int = field(
        "How many rejectedRecords there are.", lambda root: len(root.rejected_records)
    )
    total_quantity: Decimal = field("The quantity reserved.")
    changed_lines: list[ChangedLine] = field("Lines taken for another quantity than you expected.")
    rejected_records: list[UserError] = field(
        "Records that are missing, do not meet the criteria, are dated too late or changed since the "
        "preview, and rejected confirmations."
    )
    ignored_confirmations: list[UserError] = field("Repeats. Each names the document or batch that has it.")


class _Money(NamedTuple):
    currency: str
    amount: Decimal


@strawberry.type(description="An amount in a currency.")
class Money:
    amount: Decimal = field("Rounded to the currency's minor unit.")
    currency: str = field("An ISO 4217 code.")


def _value(root: Totals) -> Any:
    return sorted(map(_Money._make, root.value.items()))


def _total(root: Totals) -> Any:
    return sorted(map(_Money._make, root.total.items()))


@strawberry.type(description="A selection's records in one currency.")
class SavedTotal:
    currency: str = field("An ISO 4217 code.")
    records: int = field("How many they are.")
    net: Decimal = field("Their saved net.", name="netAmount")


@strawberry.type(description="What a submission would convert with today's stock.")
class InStock:
    records: int = field("Records of which something would be converted.")
    lines: int = field("Lines that would succeed, in full or in part.")
    documents: int = field("How many documents they would make.")
    quantity: Decimal = field("The quantity that would be converted.")
    value: list[Money] = field("The net of those documents, by currency.", _value)
    total: list[Money] = field("The same with tax.", _total)


@strawberry.type(
    description=f"What a submission would do. Totals are exact, and lists stop at {limits.LISTED_FAULTS:,}."
)
class Preview:
    token: str = field("Submit it as previewToken, to convert no more than is counted here.")
    records: int = field("Records with something to reserve.")
    lines: int = field("Lines that would be reserved.")
    documents: int = field("How many documents they would make if stock suffices.")
    quantity: Decimal = field("The quantity that would be reserved.")
    value: list[Money] = field("The net of the documents to be made if stock suffices, by currency.", _value)
    total: list[Money] = field("The same with tax.", _total)
    left_for_later: int = field(_LEFT_FOR_LATER)
    in_stock: InStock = field("The same figures with today's stock.")
    document_date: dt.date | None = field(
        "The date that they would have: the earliest, where companies differ.",
        lambda root: min(root.document_dates.values(), default=None),
    )
    changed_lines: list[ChangedLine] = field(
        "Lines that would be taken for another quantity than you expect."
    )
    moved_lines: list[MovedLine] = field("Lines that would refuse the submission, by its expectedAvailable.")
    unavailable_lines: list[UserError] = field("Lines that would refuse the submission, or be skipped.")
    short_of_stock: list[UserError] = field("Lines that today's stock does not cover in full.")
    beyond_stock: list[UserError] = field(
        "Lines to leave out so that stock covers all the others in full. "
        "Under allMatching or wholeDocument, leave out their records."
    )
    rejected_records: list[UserError] = field(
        "Records that would be rejected, or would fail whatever the stock. The totals leave them out. "
        "With a lineId, the action refuses only that line."
    )
    confirmations: ConfirmationCounts | None = field("Null unless the selection has some.")
    ignored_confirmations: list[UserError] = field("Repeats, which would be ignored.")
    notes: list[UserError] = field(
        "A date that is earlier than the series' last, and records whose invoice would lack the seller's or "
        "the buyer's name."
    )
