"""What was done under request keys, kept for good."""

from collections.abc import Sequence

from db.core.statement import Statement, sql
from db.model.fields import Json


def add(user_id: int, digests: Sequence[bytes], outcome: Json) -> Statement[bytes]:
    """Returns those that are new. It waits for any transaction that is adding one of them."""
    return sql(
        """insert into request_keys (user_id, digest, outcome)
        select $user, unnest($digests::bytea[]), $outcome on conflict do nothing returning digest""",
        user=user_id,
        digests=digests,
        outcome=outcome,
    ).returning(bytes)


def outcome_of(user_id: int, digest: bytes) -> Statement[Json]:
    return sql(
        "select outcome from request_keys where user_id = $user and digest = $digest",
        user=user_id,
        digest=digest,
    ).returning(dict)
