"""The tax rates of a company's items."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Boolean, literal_column

from db.core.statement import Rows, Statement, sql
from db.model.setup import ItemRate


class Item(NamedTuple):
    company: str
    item: str


# Of a document. As `exists`, it might be planned as one read of every tenant's rates.
company_has_some = literal_column(
    """coalesce((select true from item_rates
        where tenant_id = documents.tenant_id and company = documents.company limit 1), false)""",
    Boolean,
)


def of_items(tenant_id: int, items: Sequence[Item]) -> Statement[ItemRate]:
    return sql(
        """select r.* from $items i, lateral (
            select company, item, nullif(country, ''), tax_percent from item_rates
            where (tenant_id, company, item) = ($tenant_id, i.company, i.item) offset 0) r""",
        tenant_id=tenant_id,
        items=Rows(Item, items),
    ).returning(ItemRate)
