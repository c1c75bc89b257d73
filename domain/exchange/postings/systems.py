"""The systems that a tenant posts to, and what is still to be posted there."""

import datetime as dt

from db.core.database import Database
from db.model.access import Reach
from db.model.conditions import DocumentFilter, Match
from db.model.kinds import BOOKED
from db.outbox import events
from db.postings import postings, unposted
from db.postings.postings import System
from db.postings.unposted import Backlog
from db.search import finding
from domain.basics import checks


async def find_documents(db: Database, reach: Reach, kind: str, match: Match) -> finding.Found:
    """By the index of unposted documents, where that is the shortest way."""
    name = match.filter.not_posted_to
    if name and match.filter.numbers is None:
        for system in await db.all(postings.systems(reach.tenant_id)):
            if system.name == name:
                await _catch_up(db, reach.tenant_id, system)
                return unposted.of_kinds(reach, [kind], match)
    return finding.of_kind(reach, kind, match)


async def backlogs(
    db: Database, reach: Reach, company: str, date_from: dt.date | None, date_to: dt.date | None
) -> list[Backlog]:
    """Of invoices and credit notes, in each system where the caller sees a posting of the company."""
    checks.code(company, "company")
    used = {
        place.system for place in await db.all(postings.visible_places(reach)) if place.company == company
    }
    found = []
    for system in await db.all(postings.systems(reach.tenant_id)):
        if system.name in used:
            await _catch_up(db, reach.tenant_id, system)
            wanted = DocumentFilter(company, date_from=date_from, date_to=date_to, not_posted_to=system.name)
            counting = unposted.count(unposted.of_kinds(reach, BOOKED, Match(wanted)), system.name)
            found.append(await db.one(counting))
    return found


async def _catch_up(db: Database, tenant_id: int, system: System) -> None:
    position, head = system.position, await events.put_in_order(db, tenant_id)
    while position < head:
        async with db.transaction() as tx:
            position = await tx.one(unposted.catch_up(tenant_id, system.name, head))
