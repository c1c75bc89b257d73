"""The lock order, and the locks that belong to no row.

Every transaction takes what it needs in this order, so none waits for another in a circle:

1. the tenant's setup (shared by all, owned by a change to definitions or series)
2. the tenant's chains of schedules, then a schedule, then a submission key;
   or the companies that are to gain a branch, then their rates
3. documents, by id; then the lock that stands in for deleted ones; then a target kind with rival routes,
   or the tenant's list of posting systems and then those systems, by name
4. stock, by company, branch and item
5. a document series
6. batches, by id
7. the series of batch numbers

Giving events their positions locks the tenant's event head, and nothing else.

A document's lock guards its lines, their pools and the batch lines that point at them. Read those in a
later statement than the one that locks: a statement that waited still sees them as they were before.
"""

import datetime as dt
from collections.abc import Collection
from typing import Any

from db.core.statement import Statement, sql

_MIGRATION, _SETUP, _SUBMISSION, _DELETED_SOURCES, _NEW_PLACES, _RIVAL_ROUTES, _NEW_SYSTEMS, _CHAINS = range(
    8
)

MIGRATION = f"select pg_advisory_xact_lock({_MIGRATION}, 0)"

# Long enough to queue behind another worker's chunk, and no longer than a turn.
IMPATIENCE = "set local lock_timeout = '100ms'; "

# A row that does not exist yet cannot be locked, so two calls may both set out to create it. The loser
# starts again and finds it. Every other insert is made under a lock, or says what to do on a conflict.
RACES = ("documents_number_tenant_id_kind_company_key", "schedules_pkey")


def share_setup(tenant_id: int) -> str:
    return f"select pg_advisory_xact_lock_shared({_SETUP}, {tenant_id:d})"


def own_setup(tenant_id: int) -> str:
    # Everyone queues behind a waiting owner, so it gives up soon and tries again.
    return f"set local lock_timeout = '2s'; select pg_advisory_xact_lock({_SETUP}, {tenant_id:d})"


def submission_key(user_id: int, key: str) -> Statement[Any]:
    return _named(_SUBMISSION, f"{user_id}:{key}")


def deleted_sources(batch_id: int) -> Statement[Any]:
    """Guards the batch's lines whose document is no longer there to be locked."""
    return _named(_DELETED_SOURCES, str(batch_id))


def rival_routes(tenant_id: int, target_kind: str) -> Statement[Any]:
    return _named(_RIVAL_ROUTES, f"{tenant_id}:{target_kind}")


def new_systems(tenant_id: int) -> Statement[Any]:
    return _named(_NEW_SYSTEMS, str(tenant_id))


def chains(tenant_id: int) -> Statement[Any]:
    return _named(_CHAINS, str(tenant_id))


def new_places(tenant_id: int, companies: Collection[str]) -> Statement[Any]:
    return sql(
        "select pg_advisory_xact_lock($space::int, hashtext(name)) from unnest($names::text[]) name",
        space=_NEW_PLACES,
        names=sorted(f"{tenant_id}:{company}" for company in companies),
    )


def _named(space: int, name: str) -> Statement[Any]:
    return sql("select pg_advisory_xact_lock($space::int, hashtext($name))", space=space, name=name)


def end_stalled_sessions(patience: dt.timedelta) -> Statement[Any]:
    """Frees the locks of a process that froze in the middle of a message, which no timeout setting covers."""
    return sql(
        """select pg_terminate_backend(pid) from pg_stat_activity
        where (datname, usename, application_name)
                = (current_database(), current_user, current_setting('application_name'))
            and state = 'active' and wait_event in ('ClientRead', 'ClientWrite')
            and state_change < now() - $patience::interval""",
        patience=patience,
    )
