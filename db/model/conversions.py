"""A conversion's definition."""

from dataclasses import dataclass
from typing import Any

from db.model.codes import ConversionType, OptionType
from db.model.conditions import Condition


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
    is_unused: bool = False  # built in, switched off, and known to have converted nothing
    switched_on: bool = True  # the tenant's switch
