"""How much work is waiting, over all tenants."""

from dataclasses import dataclass

from db.core.statement import Statement, sql


@dataclass(slots=True)
class Backlog:
    batches: int
    lines: int
    longest_wait_seconds: float
    webhook_deliveries: int
    mails: int


def backlog() -> Statement[Backlog]:
    return sql(
        """select count(*), coalesce(sum(pending_lines), 0),
            coalesce(extract(epoch from now() - min(greatest(due_at, last_turn_at, lease_expires_at))
                filter (where lease_expires_at is null or lease_expires_at <= now())), 0)::float,
            (select count(*) from webhook_deliveries where next_attempt_at is not null),
            (select count(*) from mails where next_attempt_at is not null)
        from batches where due_at <= now()"""
    ).returning(Backlog)
