"""Accounts: each company's customers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Table, and_, literal, null, select, true

from db.core import scope
from db.core.paging import Listing
from db.core.plans import unindexed_code
from db.core.rows import assignments, columns, names
from db.core.statement import Rows, Statement, sql
from db.documents.conditions import mentions
from db.model.access import Reach
from db.model.kinds import INVOICE, SALES_ORDER
from db.model.setup import AccountRow
from db.tables import accounts


class Key(NamedTuple):
    company: str
    code: str


def of_whole_company(table: Table, company: str) -> ColumnElement[bool]:
    """Accounts and rates belong to no branch, so only a caller with the whole company sees them."""
    return and_(
        table.c.tenant_id == scope.tenant_id,
        table.c.company == company,
        scope.covers(table.c.company, null()),
        scope.sees_kind(literal(SALES_ORDER)) | scope.sees_kind(literal(INVOICE)),
    )


def of_company(
    reach: Reach, company: str, search: str | None, code: str | None = None
) -> Listing[AccountRow]:
    own = accounts.c
    query = select(*columns(AccountRow, accounts)).where(
        of_whole_company(accounts, company),
        mentions(search, own.code, own.name) if search else true(),
        true() if code is None else unindexed_code(own.code) == code,
    )
    # With the plain code in the list's index, the planner might read all of that to find one account.
    return Listing(query, AccountRow, [unindexed_code(own.code)], reach.values)


def existing(tenant_id: int, keys: Sequence[Key]) -> Statement[Key]:
    return sql(
        """select k.* from $keys k join accounts a
        on a.code = any(array[k.code]) and (a.tenant_id, a.company) = ($tenant, k.company)""",
        tenant=tenant_id,
        keys=Rows(Key, keys),
    ).returning(Key)


def lock_creating(tenant_id: int, keys: Sequence[Key]) -> Statement[AccountRow]:
    return sql(
        f"""insert into accounts (tenant_id, company, code)
        select $tenant, company, code from $keys k order by company collate "C", code collate "C"
        on conflict (code, tenant_id, company) do update set code = accounts.code
        returning {names(AccountRow)}""",
        tenant=tenant_id,
        keys=Rows(Key, keys),
    ).returning(AccountRow)


def replace(tenant_id: int, changed: Sequence[AccountRow]) -> Statement[Any]:
    return sql(
        f"""update accounts a set {assignments(AccountRow, "given")}, edited_in = default from $changed given
        where a.code = any(array[given.code]) and (a.tenant_id, a.company) = ($tenant, given.company)""",
        tenant=tenant_id,
        changed=Rows(AccountRow, changed),
    )
