"""Asking for mails, and withdrawing them. Whoever does either holds the documents' locks."""

from collections.abc import Sequence
from typing import Any

from db.core.statement import Statement, sql
from db.model.batches import BatchRow
from db.outbox.attempts import RESTARTED


def add_for_made(batch: BatchRow, document_ids: Sequence[int]) -> Statement[Any]:
    return sql(
        """insert into mails (tenant_id, document_id, batch_id, next_attempt_at)
        select $tenant, unnest($ids::bigint[]), $batch, now()""",
        tenant=batch.tenant_id,
        ids=document_ids,
        batch=batch.id,
    )


def add_where_missing(document_ids: Sequence[int], recipients: str | None) -> Statement[int]:
    return sql(
        """insert into mails (tenant_id, document_id, batch_id, next_attempt_at, chosen_recipients)
        select tenant_id, id, batch_id, now(), $recipients::text from documents d
        where id = any($ids) and status <> 'VOID'
            and (select true from mails where document_id = d.id and is_latest) is null
        order by id returning document_id""",
        recipients=recipients,
        ids=document_ids,
    ).returning(int)


def supersede(document_ids: Sequence[int]) -> Statement[Any]:
    """Makes room for a new mail where the latest has ended and may have arrived."""
    return sql(
        """update mails set is_latest = false
        where document_id = any($ids) and is_latest and handovers > 0 and status <> 'PENDING'""",
        ids=document_ids,
    )


def supersede_to_others(document_ids: Sequence[int], recipients: str, why: str) -> Statement[Any]:
    """Makes room for a new mail where the latest may have reached others, and stops repeating that one."""
    return sql(
        """update mails set is_latest = false, next_attempt_at = null,
            status = case when status = 'PENDING' then 'FAILED' else status end,
            error = case when status = 'PENDING' then $why else error end
        where document_id = any($ids) and is_latest and handovers > 0 and recipient <> $recipients""",
        why=why,
        ids=document_ids,
        recipients=recipients,
    )


def readdress(document_ids: Sequence[int], recipients: str) -> Statement[int]:
    """Those that cannot have arrived. An attempt that is under way loses its lease."""
    return sql(
        f"""update mails set {RESTARTED}, error = null, content = null, recipient = null,
            chosen_recipients = $recipients
        where document_id = any($ids) and is_latest and handovers = 0
            and chosen_recipients is distinct from $recipients returning document_id""",
        ids=document_ids,
        recipients=recipients,
    ).returning(int)


def confirm_recipients(document_ids: Sequence[int], recipients: str) -> Statement[Any]:
    """So that a mail which may have reached just these is repeated to them, whatever its order now says."""
    return sql(
        """update mails set chosen_recipients = $recipients
        where document_id = any($ids) and is_latest and status <> 'DELIVERED'""",
        ids=document_ids,
        recipients=recipients,
    )


def forget_recipients(document_ids: Sequence[int]) -> Statement[Any]:
    """Of those that have failed and cannot have arrived, so that their next try goes to the buyer."""
    return sql(
        """update mails set chosen_recipients = null
        where document_id = any($ids) and is_latest and status = 'FAILED' and handovers = 0""",
        ids=document_ids,
    )


def retry(document_ids: Sequence[int]) -> Statement[int]:
    """Those that are in trouble. One that cannot have arrived is written anew, to today's address."""
    return sql(
        f"""update mails set {RESTARTED}, error = null, content = case when handovers > 0 then content end,
            recipient = case when handovers > 0 then recipient end
        where document_id = any($ids) and is_latest
            and (status = 'FAILED' or error is not null and handovers = 0) returning document_id""",
        ids=document_ids,
    ).returning(int)


def lock_of_documents(document_ids: Sequence[int]) -> Statement[Any]:
    """Until the commit, none of them can be handed to the mail server."""
    return sql("select from mails where document_id = any($ids) for update", ids=document_ids)


def handed_over(document_ids: Sequence[int]) -> Statement[int]:
    """Those of the documents that a mail server has been given."""
    return sql(
        "select document_id from mails where document_id = any($ids) and handovers > 0", ids=document_ids
    ).returning(int)


def withdraw(document_ids: Sequence[int]) -> Statement[Any]:
    return sql("delete from mails where document_id = any($ids)", ids=document_ids)
