"""Conversion definitions."""

from typing import Any

from sqlalchemy import Text, select

from db.core import scope
from db.core.rows import columns
from db.core.statement import Compiled, Statement, sql
from db.core.whole_rows import upsert
from db.model.access import Reach
from db.model.conversions import ConversionRow
from db.tables import conversions, tenants

_VISIBLE = (
    select(*columns(ConversionRow, conversions, switched_on=tenants.c.conversions_enabled))
    .select_from(conversions.join(tenants))
    .where(conversions.c.tenant_id == scope.tenant_id, scope.allows(conversions.c.key))
)
_ALL = Compiled(_VISIBLE.order_by(conversions.c.key))
_BY_KEY = Compiled(_VISIBLE.where(conversions.c.key == scope.parameter("key", Text)))


def visible(reach: Reach) -> Statement[ConversionRow]:
    return _ALL(**reach.values).returning(ConversionRow)


def by_key(reach: Reach, key: str) -> Statement[ConversionRow]:
    return _BY_KEY(**reach.values, key=key).returning(ConversionRow)


def save(tenant_id: int, conversion: ConversionRow) -> Statement[Any]:
    return upsert(conversions, conversion, tenant_id=tenant_id)


def has_made_any(tenant_id: int, conversion: ConversionRow) -> Statement[bool]:
    """Also by a batch that is deleted. It may read every document of the target kind."""
    return sql(
        """select exists (select from documents
            where tenant_id = $tenant and kind = $kind and conversion_key = $key)""",
        tenant=tenant_id,
        kind=conversion.target_kind,
        key=conversion.key,
    ).returning(bool)
