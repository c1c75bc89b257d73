"""The index of documents that are still to be posted, so that finding them never reads history.

Making a document does not write it. Its reader first adds what the outbox tells of since the last reading.
It may keep a document that was posted or voided at that very moment, so readers test each one as well.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Text, and_, any_, func, literal
from sqlalchemy.dialects.postgresql import ARRAY

from db.core import scope
from db.core.plans import looked_up, only_filtering, unindexed
from db.core.statement import Rows, Statement, sql
from db.documents import conditions
from db.model.access import Reach
from db.model.conditions import Match
from db.model.postings import Posting
from db.search import finding
from db.tables import documents, postings, unposted

EVENTS_AT_ONCE = 20


def catch_up(tenant_id: int, system: str, head: int) -> Statement[int]:
    """Takes in the next events up to the position `head`, and returns the position that it has reached."""
    return sql(
        """with known as (select position from posting_systems
            where tenant_id = $tenant and name = $system for no key update),
        news as (select e.* from known k, lateral (select position, document_ids from events
            where tenant_id = $tenant and position > k.position and position <= $head
                and type = 'DOCUMENTS_CREATED' order by position limit $limit) e),
        listed as (insert into unposted (document_id, system, tenant_id, kind, company, date)
            select d.id, $system, d.tenant_id, d.kind, d.company, d.date
            from news join documents d on d.id = any(news.document_ids)
            where d.status <> 'VOID' and (select external_id from postings p
                where p.document_id = d.id and p.system is not distinct from $system) is null)
        update posting_systems set position = greatest(position,
            (select case when count(*) < $limit then $head else max(position) end from news))
        where tenant_id = $tenant and name = $system returning position""",
        tenant=tenant_id,
        system=system,
        head=head,
        limit=EVENTS_AT_ONCE,
    ).returning(int)


def remove_posted(posted: Sequence[Posting]) -> Statement[Any]:
    return sql(
        """delete from unposted u using $posted p
        where u.document_id = any(array[p.document_id]) and u.system is not distinct from p.system""",
        posted=Rows(Posting, posted),
    )


def remove_void(document_ids: Sequence[int]) -> Statement[Any]:
    return sql("delete from unposted where document_id = any($ids)", ids=document_ids)


def of_kinds(reach: Reach, kinds: Sequence[str], match: Match) -> finding.Found:
    """For a match that names a system which has caught up, and no numbers."""
    listed, company = unposted.c, match.filter.company
    where = and_(
        listed.tenant_id == scope.tenant_id,
        listed.system == match.filter.not_posted_to,
        listed.kind == (kinds[0] if len(kinds) == 1 else any_(literal(list(kinds), ARRAY(Text)))),
        *([listed.company == company] if company else []),
        conditions.dated(match, listed.date),
        looked_up(documents.c.id, listed.document_id),
        only_filtering(scope.sees_document, conditions.matches(match)),
    )
    return finding.Found(reach, where, listed.date, unindexed(listed.document_id))


@dataclass(slots=True)
class Backlog:
    system: str
    unposted: int
    failed: int


def count(found: finding.Found, system: str) -> Statement[Backlog]:
    error = conditions.of_posting(postings.c.error, system)
    query = found.select(literal(system, Text), func.count(), func.count(error))
    return found.compile(query).returning(Backlog)
