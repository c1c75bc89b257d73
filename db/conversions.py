"""Conversion definitions."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Text, select

from db import scope
from db.codes import ConversionType, OptionType
from db.conditions import Condition
from db.rows import columns
from db.scope import Reach
from db.statement import Compiled, Statement
from db.tables import conversions, tenants
from db.whole_rows import upsert


@dataclass(frozen=True, slots=True)
class ShownField:
    """A document field that a screen offers as a filter or shows as a column."""

    field: str
    label: str


@dataclass(frozen=True, slots=True)
class Option:
    key: str
    label: str
    type: OptionType
    default: Any = None
    required: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ConversionRow:
    key: str
    display_name: str
    source_kind: str
    type: ConversionType = ConversionType.CONVERT
    active: bool = True
    target_kind: str | None = None
    pending_quantity_field: str | None = None
    action_name: str | None = None
    report: str | None = None
    whole_document: bool = False
    exclude_errors: bool = False
    checks_stock: bool = False
    bulk_execution: bool = True
    transaction_per_record: bool = False
    sync_staging_limit: int | None = None
    chunk_size: int = 50
    max_attempts: int = 3
    max_line_attempts: int = 3
    filters: tuple[ShownField, ...] = ()
    columns: tuple[ShownField, ...] = ()
    options: tuple[Option, ...] = ()
    criteria: tuple[Condition, ...] = ()
    filter_rules: tuple[Condition, ...] = ()
    switched_on: bool = True  # the tenant's switch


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
