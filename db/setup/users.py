"""Users."""

from collections.abc import Sequence
from dataclasses import dataclass

from db.core.statement import Statement, sql


@dataclass(slots=True)
class UserRow:
    id: int
    name: str


def name_user(tenant_id: int, identity: str, name: str) -> Statement[int]:
    """The user with this identity, who comes to exist when first named."""
    return sql(
        """insert into users (tenant_id, identity, name) values ($tenant, $identity, $name)
        on conflict (tenant_id, identity) do update set name = excluded.name returning id""",
        tenant=tenant_id,
        identity=identity,
        name=name,
    ).returning(int)


def by_ids(tenant_id: int, ids: Sequence[int]) -> Statement[UserRow]:
    return sql(
        "select id, name from users where tenant_id = $tenant and id = any($ids)", tenant=tenant_id, ids=ids
    ).returning(UserRow)


def named(tenant_id: int, name: str) -> Statement[int]:
    return sql(
        "select id from users where tenant_id = $tenant and name = $name", tenant=tenant_id, name=name
    ).returning(int)
