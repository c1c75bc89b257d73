"""Finding what was done to a thing after a caller last saw it."""

from collections.abc import Sequence

from db.core.statement import Statement, sql
from db.model.activity import Entry


def newest_id(tenant_id: int) -> Statement[int]:
    """An entry that is not listed comes before the one that sums it up, so this covers those too."""
    return sql(
        "select coalesce(max(id), 0) from activity where tenant_id = $tenant and is_listed", tenant=tenant_id
    ).returning(int)


def latest_summary(tenant_id: int, seen_id: int, own: Sequence[Entry]) -> Statement[str]:
    """Of the entries after `seen_id` that have the document or the subject of one of `own`."""
    return sql(
        """select summary from (
            select id, summary from activity where document_id = any($documents::bigint[]) and id > $seen
            union all
            select id, summary from activity where tenant_id = $tenant and is_listed and id > $seen
                and exists (select from unnest($subjects::text[]) own where starts_with(own, subject))
        ) unseen order by id desc limit 1""",
        tenant=tenant_id,
        seen=seen_id,
        documents=[entry.document_id for entry in own if entry.document_id],
        subjects=[entry.topic.subject for entry in own if entry.topic.subject],
    ).returning(str)
