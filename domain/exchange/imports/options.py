"""What the caller says about a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportOptions:
    # Field -> header. An empty header keeps the field from any column that bears its name.
    columns: Mapping[str, str] = field(default_factory=dict)
    # Field -> the value that it has wherever the file gives none.
    constants: Mapping[str, str] = field(default_factory=dict)
    # A value in the status column -> the status that it means.
    statuses: Mapping[str, str] = field(default_factory=dict)
    # A payment method's title -> "PREPAID" or "UNPAID".
    payments: Mapping[str, str] = field(default_factory=dict)
    date_order: str | None = None  # "dmy" or "mdy"
    decimal_mark: str | None = None  # "." or ","
    rates: str | None = None  # "fraction" or "percent"
    tax_amounts: str | None = None  # whose they are: "line" or "document"
    encoding: str | None = None  # of a CSV file; UTF-8 unless given
    sheet: str | None = None  # of a workbook
    layout: str | None = None  # the headers decide, unless given
    number_prefix: str | None = None  # goes before each document's number; "" overrules a layout's


@dataclass(frozen=True, slots=True, kw_only=True)
class Mode:
    """What to do with the file once it is read."""

    skip_invalid: bool = False
    dry_run: bool = False
    known_places_only: bool = False  # refuse a file that would create a company or a branch
    save_layout: str | None = None  # the name under which to keep its options
