"""Submitting everything that a filter matches. The batches open at once, and a worker fills them."""

from dataclasses import asdict, dataclass, replace

from db.batches import batches, picks
from db.core.database import Transaction
from db.documents import documents
from db.model.batches import BatchRow
from db.model.codes import Reason
from db.model.conditions import Match
from db.model.fields import Json
from db.search import finding, tallies
from domain.basics.errors import Fault, Refusal, invalid
from domain.basics.wording import counted
from domain.batches.finishing import finish
from domain.batches.submit import drafts, later_deliveries
from domain.batches.submit.receipt import Receipt
from domain.batches.submit.submission import Submission
from domain.conversions.crediting import credits_invoices

NOTHING_MATCHED = "No record matched with anything left to convert."


@dataclass(frozen=True, slots=True)
class Opened:
    batches: list[BatchRow]
    records: int
    older_records: int  # those that existed at the preview
    left_for_later: int

    @property
    def about_later(self) -> str:
        """A sentence to go after another, or nothing."""
        left = self.left_for_later
        return f" Left {counted(left, 'order')} to be delivered after the next day." if left else ""


async def submit_matching(tx: Transaction, submission: Submission, match: Match) -> Receipt:
    opened = await open_matching(tx, submission, match)
    left_out = []
    if submission.previewed and (gone := submission.previewed.matched - opened.older_records) > 0:
        message = (
            f"{counted(gone, 'record')} of the preview went to another batch since, or stopped matching. "
            "Preview it again."
        )
        left_out = [Fault(Reason.SELECTION_CHANGED, message)]
    if opened.batches:
        ids = [batch.id for batch in opened.batches]
        return Receipt(
            ids,
            staging_in_background=True,
            records_submitted=opened.records,
            rejected_records=left_out,
            left_for_later=opened.left_for_later,
        )
    if left_out and credits_invoices(submission.conversion.definition):
        raise Refusal(*left_out)  # a completed batch would read as if they had been credited
    wanted = match.filter
    empty = await drafts.open_draft(tx, submission, wanted.company, wanted.branch, _described(match))
    await drafts.give_numbers(tx, submission, [empty])
    await finish(tx, empty, NOTHING_MATCHED + opened.about_later)
    return Receipt([empty.id], rejected_records=left_out, left_for_later=opened.left_for_later)


async def open_matching(tx: Transaction, submission: Submission, match: Match) -> Opened:
    """A draft for each company and branch that has a match."""
    previewed = submission.previewed
    if credits_invoices(submission.conversion.definition) and match.filter.numbers is None and not previewed:
        message = "To credit by filter, name the invoices' numbers, or preview it and send its token."
        raise invalid(message, "input", "selection", "previewToken")
    match = replace(submission.leaving_later_sources(match), newest_id=await tx.one(documents.newest_id()))
    reach, definition = submission.caller.reach, submission.conversion.definition
    found = finding.sources_of(reach, definition, match)
    left = await later_deliveries.count_left(tx, reach, definition, match)
    places = await tx.all(tallies.count_by_place(found, previewed.newest_id if previewed else 0))
    # A filter can be megabytes long, so it is stored for one batch only. Several get their records now.
    is_looked_up_now = len(places) > 1
    opened, described = [], _described(match)
    for place in places:
        own = replace(match, filter=replace(match.filter, company=place.company, branch=place.branch))
        stored = None if is_looked_up_now else own
        draft = await drafts.open_draft(tx, submission, place.company, place.branch, described, stored)
        drafts.keep_to_preview(draft, submission)
        opened.append(await drafts.hand_over(tx, draft, needs_staging=True))
    if is_looked_up_now:
        await tx.run(picks.add_found(opened, found), batches.end_lookup(*(draft.id for draft in opened)))
    await drafts.give_numbers(tx, submission, opened)
    return Opened(
        opened, sum(place.records for place in places), sum(place.older_records for place in places), left
    )


def _described(match: Match) -> Json:
    """Lists are given by their length: they can be huge, and can name documents of other branches."""
    wanted = match.filter
    days = next(((period.first, period.last) for period in match.periods), (wanted.date_from, wanted.date_to))
    described = {
        "company": wanted.company,
        "branch": wanted.branch,
        "dateFrom": days[0],
        "dateTo": days[1],
        "search": wanted.search,
        "numbers": wanted.numbers and len(wanted.numbers),
        "where": [asdict(replace(condition, values=condition.values[:20])) for condition in wanted.where],
    }
    return {
        "allMatching": {k: value for k, value in described.items() if value},
        "excluded": len(match.excluded_ids),
    }
