"""The token that holds a submission to what its preview counted."""

import base64
import datetime as dt
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from pydantic import TypeAdapter

from db.core.session import Session
from db.documents import previews
from db.model import relative_days
from db.model.access import Reach
from db.model.codes import Reason
from db.model.conditions import Match
from db.model.conversions import ConversionRow
from db.model.setup import CompanyRow
from db.setup import companies, company_rates, series, tenants
from domain.basics.days import local_day
from domain.basics.digests import digest
from domain.basics.errors import Fault, refusal
from domain.batches.submit.selection import Picked, Selection, changed_message

_CHECKSUM_BYTES = 12


class Previewed(NamedTuple):
    snapshot: str
    newest_id: int  # of any document then
    matched: int  # records
    latest: dt.date  # the last date of a source that it would have counted


_STORED = TypeAdapter(Previewed)


async def basis(
    session: Session, reach: Reach, definition: ConversionRow, selection: Selection, match: Match | None
) -> tuple[str, bytes]:
    """The snapshot now, and a digest of all that decides what counts, besides the records themselves."""
    snapshot, server_start = await session.one(previews.snapshot())
    visible = await session.all(companies.visible(reach))
    named = [each for each in visible if each != CompanyRow(code=each.code, branches=each.branches)]
    rate_editions = await session.all(
        company_rates.editions(reach.tenant_id, [each.code for each in visible])
    )
    moved_into = await session.all(series.moved_into(reach.tenant_id, definition.target_kind))
    today = {}
    if match and relative_days.moving((*definition.criteria, *match.filter.where)):
        clock = await session.one(tenants.clock(reach.tenant_id))
        counted = [each.code for each in visible if match.filter.company in (None, each.code)]
        today = {code: local_day(clock.now, clock.zone(code)) for code in counted}
    return snapshot, digest(
        server_start,
        reach.tenant_id,
        reach.places,
        definition.criteria,
        definition.whole_document,
        [replace(each, branches=()) for each in named],
        {each.company: each.edition for each in moved_into},
        dict(rate_editions),
        replace(selection, options=None, seen=(), preview_token=None, expected_available=None),
        [f"{period.first}{period.last}" for period in match.periods] if match else None,
        today,
    )


def issue(previewed: Previewed, basis_digest: bytes) -> str:
    content = _STORED.dump_json(previewed)
    checksum = digest(content.hex(), basis_digest.hex())[:_CHECKSUM_BYTES]
    return base64.urlsafe_b64encode(content + checksum).decode()


async def redeem(
    session: Session,
    reach: Reach,
    definition: ConversionRow,
    selection: Selection,
    match: Match | None,
    *path: str,
) -> Previewed | None:
    if selection.preview_token is None:
        return None
    _, basis_digest = await basis(session, reach, definition, selection, match)
    with suppress(ValueError):
        previewed = _STORED.validate_json(
            base64.urlsafe_b64decode(selection.preview_token)[:-_CHECKSUM_BYTES]
        )
        if selection.preview_token == issue(previewed, basis_digest):
            return previewed
    message = (
        "This is not what was previewed: the selection, your scope, the conversion's criteria, a company's "
        "details, rates or numbering, or the day that its dates count from has changed, or the database has "
        "restarted. Preview it again."
    )
    raise refusal(Reason.SELECTION_CHANGED, message, *path, "previewToken")


async def changed_since(
    session: Session,
    snapshot: str | None,
    field: str,
    records: Sequence[Picked],
    own_batch_ids: Sequence[int],
) -> dict[int, Fault]:
    """A fault for each locked record that the preview did not see as it is now."""
    if snapshot is None:
        return {}
    whole_ids = [record.head.id for record in records if record.whole]
    line_ids = [line_id for record in records for line_id in record.lines]
    changed = set(
        await session.all(previews.changed_records(snapshot, field, whole_ids, line_ids, own_batch_ids))
    )
    return {
        head.id: Fault(Reason.SELECTION_CHANGED, changed_message(head.number), document_id=head.id)
        for head in (record.head for record in records)
        if head.id in changed
    }
