"""Recording a change to one thing."""

from typing import NamedTuple, Protocol

from db.core.database import Transaction
from db.model.activity import Action, Entry, Topic
from db.model.batches import BatchRow
from domain.foundation.activity import topics


class Doer(Protocol):
    """A caller, or an `Author`."""

    @property
    def tenant_id(self) -> int: ...
    @property
    def user_id(self) -> int | None: ...


class Author(NamedTuple):
    """Stands in for a caller, where a worker or the server's operator makes the change."""

    tenant_id: int
    user_id: int | None = None


def record(
    tx: Transaction,
    by: Doer,
    action: Action,
    topic: Topic,
    summary: str,
    reason: str | None = None,
) -> None:
    tx.record([Entry(by.tenant_id, by.user_id, action, summary, topic, reason)])


def record_batch(
    tx: Transaction,
    by: Doer,
    action: Action,
    batch: BatchRow,
    summary: str,
    reason: str | None = None,
) -> None:
    record(tx, by, action, topics.of_batch(batch), summary, reason)


def record_saved(
    tx: Transaction,
    by: Doer,
    action: Action,
    topic: Topic,
    thing: str,
    changes: str,
    *,
    is_new: bool = False,
) -> None:
    """A save that changes nothing leaves no entry."""
    if is_new:
        record(tx, by, action, topic, f"Created {thing}{changes and ', and set '}{changes}.")
    elif changes:
        record(tx, by, action, topic, f"Changed {thing}: {changes}.")
    else:
        record_no_change(tx)


def record_no_change(tx: Transaction) -> None:
    tx.record([])
