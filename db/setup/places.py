"""What uses a company or a branch, and deleting one."""

from typing import Any, NamedTuple

from db.core.statement import Statement, sql
from db.model.access import Place

_IN_COMPANY = "tenant_id = $tenant and company = $company"
_IN_PLACE = f"{_IN_COMPANY} and branch = coalesce($branch::text, branch)"
_OF_WHOLE_COMPANY = f"{_IN_COMPANY} and $branch::text is null"
_OWN_TABLES = ("accounts", "item_rates", "exchange_rates", "rate_editions", "series", "closings")
_STOCK = """tenant_id + 0 = $tenant and company || '' = $company
    and branch = coalesce($branch::text, branch)"""


class Uses(NamedTuple):
    """The name of one of each that the place has."""

    document: str | None
    batch: str | None
    schedule: str | None
    webhook: str | None
    item: str | None  # with some on hand
    account: str | None
    rated_item: str | None
    rated_currency: str | None


def uses(tenant_id: int, place: Place) -> Statement[Uses]:
    return _about(
        f"""select (select number from documents where {_IN_PLACE} limit 1),
            (select number from batches where {_IN_PLACE} limit 1),
            (select key from schedules where tenant_id = $tenant and filter ->> 'company' = $company
                and ($branch::text is null or filter ->> 'branch' = $branch) limit 1),
            (select coalesce(label, url) from webhooks where {_IN_COMPANY}
                and ($branch::text is null or branch = $branch) limit 1),
            (select item from stock where {_STOCK} and on_hand > 0 limit 1),
            (select code from accounts where {_OF_WHOLE_COMPANY} limit 1),
            (select item from item_rates where {_OF_WHOLE_COMPANY} limit 1),
            (select currency from exchange_rates where {_OF_WHOLE_COMPANY} limit 1)""",
        tenant_id,
        place,
    ).returning(Uses)


def delete(tenant_id: int, place: Place) -> list[Statement[Any]]:
    rows = [f"stock where {_STOCK}", f"branches where {_IN_PLACE}"]
    rows += [f"{table} where {_OF_WHOLE_COMPANY}" for table in _OWN_TABLES]
    rows.append("companies where tenant_id = $tenant and code = $company and $branch::text is null")
    return [_about(f"delete from {each}", tenant_id, place) for each in rows]


def _about(text: str, tenant_id: int, place: Place) -> Statement[Any]:
    return sql(text, tenant=tenant_id, company=place.company, branch=place.branch)
