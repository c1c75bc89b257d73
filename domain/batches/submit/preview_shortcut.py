"""Counting the records that a preview need not compose.

A whole conversion changes no amount. So a record that nothing has touched, and that nothing could keep from
its target, counts with the amounts that it was saved with. Any doubt leaves it to be composed.
"""

import asyncio
from dataclasses import dataclass, field
from decimal import Decimal

from db.core.session import Session
from db.model.codes import InvoiceFormat
from db.model.conditions import Match
from db.model.documents import EXACT, ZERO
from db.model.kinds import traits
from db.model.setup import CompanyRow
from db.search import finding, untouched
from db.search.untouched import Group
from db.setup import companies, series
from domain.batches.submit.preview_totals import Totals
from domain.batches.submit.selection import Selection
from domain.batches.submit.submission import Submission
from domain.conversions import options
from domain.documents import closing, money, pricing
from domain.documents.composing import terms
from domain.documents.tax_categories import NEEDS_BOTH_VAT_IDS
from domain.foundation.setup.numbering import unknown_next_number

_TAXED_AT_ONCE = 2_000


@dataclass(slots=True)
class Shortcut:
    """Ids of records. The last two sets may have too many, but never too few."""

    counted: set[int] = field(default_factory=set)
    others: list[int] = field(default_factory=list)
    unnamed: set[int] = field(default_factory=set)
    short_of_stock: set[int] = field(default_factory=set)


async def take_shortcut(
    session: Session,
    submission: Submission,
    selection: Selection,
    match: Match | None,
    totals: Totals,
    *,
    checks_stock: bool,
    checks_names: bool,
) -> Shortcut:
    """Adds the records that it counts to the totals."""
    reach, conversion = submission.caller.reach, submission.conversion
    dated = submission.leaving_later_sources(match or Match())
    if match is None:
        found = finding.picked_sources(reach, conversion.definition, dated, selection.document_ids)
    else:
        found = finding.sources_of(reach, conversion.definition, dated)
    if not _is_open(submission, selection):
        return Shortcut(others=await session.all(finding.ids(found)) if match else [])

    async def short_of_stock() -> set[int]:
        return set(await session.all(untouched.short_of_stock(found))) if checks_stock else set()

    grouping = untouched.groups(found, conversion.field, NEEDS_BOTH_VAT_IDS)
    groups, short = await asyncio.gather(session.all(grouping), short_of_stock())
    issuers = {each.code: each for each in await session.all(companies.visible(reach))}
    moved_into = {
        s.company: s for s in await session.all(series.moved_into(reach.tenant_id, conversion.target_kind))
    }
    shortcut = Shortcut(short_of_stock=short)
    for group in groups:
        issuer, date = issuers[group.company], submission.document_date(group.company)
        if (
            unknown_next_number(moved_into.get(group.company), date)
            or (tax := await _tax(group, issuer, submission)) is None
        ):
            shortcut.others += group.ids
            continue
        shortcut.counted.update(group.ids)
        if (
            checks_names
            and traits(conversion.target_kind).is_booked
            and not (issuer.name and group.names_buyer)
        ):
            shortcut.unnamed.update(group.ids)
        totals.document_dates[group.company] = date
        totals.count(len(group.ids), group.lines, group.quantity)
        totals.add_money(len(group.ids), group.currency, group.net, EXACT.add(group.net, tax))
    return shortcut


def _is_open(submission: Submission, selection: Selection) -> bool:
    conversion = submission.conversion
    source, target = traits(conversion.definition.source_kind), traits(conversion.target_kind)
    return not (
        selection.lines
        or selection.seen
        or options.consolidates(submission.options)
        or conversion.rival_fields
        or source.is_booked
        or (source.is_bought and target.is_booked)
    )


async def _tax(group: Group, issuer: CompanyRow, submission: Submission) -> Decimal | None:
    """Of the group's targets together, or None if they have to be composed."""
    conversion = submission.conversion
    is_closed = closing.closed_period(
        issuer.code, issuer.closed_through, submission.document_date(issuer.code)
    )
    if not group.is_plain or is_closed or issuer.invoice_format not in (None, InvoiceFormat.PDF):
        return None
    if group.states_rates or terms.is_bought(conversion.definition.source_kind, conversion.target_kind):
        return group.tax
    if (percent := terms.default_percent(issuer, conversion.target_kind)) is None:
        return None
    tax, nets = ZERO, group.untaxed_nets or []
    for start in range(0, len(nets) if percent else 0, _TAXED_AT_ONCE):
        taxes = [
            pricing.tax_added(net, percent, group.currency) for net in nets[start : start + _TAXED_AT_ONCE]
        ]
        tax = money.total([tax, *taxes])
        await asyncio.sleep(0)  # other requests share this event loop
    return tax
