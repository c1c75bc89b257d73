"""Listing and changing a company's item rates and exchange rates."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import func, literal_column, select, true

from db.core.paging import Listing
from db.core.rows import columns
from db.core.statement import Rows, Statement, sql
from db.documents.conditions import mentions
from db.model.access import Reach
from db.model.company_rates import GivenExchangeRate, GivenItemRate
from db.setup.accounts import of_whole_company
from db.tables import exchange_rates, item_rates

OWN_COUNTRY = ""


class Key(NamedTuple):
    company: str
    subject: str  # an item, or a currency
    extent: str  # a country, or a month's first day


class Rate(NamedTuple):
    company: str
    subject: str
    extent: str
    value: Decimal | None


class RateTable(NamedTuple):
    name: str
    key_columns: str
    value_column: str
    extent_type: str

    @property
    def given_key(self) -> str:
        return f"$tenant, given.company, given.subject, given.extent::{self.extent_type}"

    @property
    def has_given_key(self) -> str:
        return f"(tenant_id, own.company, {self.key_columns}) = ({self.given_key})"


ITEM_RATES = RateTable("item_rates", "item, country", "tax_percent", "text")
EXCHANGE_RATES = RateTable("exchange_rates", "currency, month", "rate", "date")


def by_item(reach: Reach, company: str, search: str | None) -> Listing[GivenItemRate]:
    own = item_rates.c
    country = func.nullif(own.country, literal_column("''"))
    query = select(*columns(GivenItemRate, item_rates, country=country)).where(
        of_whole_company(item_rates, company), mentions(search, own.item) if search else true()
    )
    return Listing(query, GivenItemRate, [own.item, own.country], reach.values)


def by_month(reach: Reach, company: str, search: str | None) -> Listing[GivenExchangeRate]:
    own = exchange_rates.c
    query = select(*columns(GivenExchangeRate, exchange_rates)).where(
        of_whole_company(exchange_rates, company), mentions(search, own.currency) if search else true()
    )
    return Listing(query, GivenExchangeRate, [own.month, own.currency], reach.values, descending=True)


def stored(table: RateTable, tenant_id: int, keys: Sequence[Key]) -> Statement[Rate]:
    return sql(
        f"""select given.*, found.* from $keys given, lateral (
            select {table.value_column} from {table.name} own where {table.has_given_key} offset 0) found""",
        tenant=tenant_id,
        keys=Rows(Key, keys),
    ).returning(Rate)


def put(table: RateTable, tenant_id: int, rates: Sequence[Rate]) -> Statement[Any]:
    return sql(
        f"""insert into {table.name} (tenant_id, company, {table.key_columns}, {table.value_column})
        select {table.given_key}, given.value from $rates given
        on conflict (tenant_id, company, {table.key_columns})
        do update set {table.value_column} = excluded.{table.value_column}""",
        tenant=tenant_id,
        rates=Rows(Rate, rates),
    )


def remove(table: RateTable, tenant_id: int, keys: Sequence[Key]) -> Statement[Any]:
    # As a join, it might be planned as one read of the tenant's rates for each key.
    return sql(
        f"""delete from {table.name} where ctid = any(array(
            select (select ctid from {table.name} own where {table.has_given_key}) from $keys given))""",
        tenant=tenant_id,
        keys=Rows(Key, keys),
    )


def lock_editions(tenant_id: int, companies: Collection[str]) -> Statement[Any]:
    """A company's edition guards its rates against other saves. No reader waits for it."""
    return sql(
        """insert into rate_editions (tenant_id, company) select $tenant, unnest($companies::text[])
        on conflict (tenant_id, company) do update set edition = rate_editions.edition""",
        tenant=tenant_id,
        companies=sorted(companies),
    )


def raise_editions(tenant_id: int, companies: Collection[str]) -> Statement[Any]:
    return sql(
        "update rate_editions set edition = edition + 1 where tenant_id = $tenant and company = any($codes)",
        tenant=tenant_id,
        codes=list(companies),
    )


def editions(tenant_id: int, companies: Sequence[str]) -> Statement[tuple[str, int]]:
    return sql(
        """select company, edition from rate_editions
        where tenant_id = $tenant and company = any($codes) and edition > 0 order by company""",
        tenant=tenant_id,
        codes=companies,
    )
