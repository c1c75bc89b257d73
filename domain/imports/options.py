"""What the caller says about a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportOptions:
    # Field -> header. An empty header keeps the field from any column that bears its name.
    columns: Mapping[str, str] = field(default_factory=dict)
    # Field -> the value that it has wherever the file gives none.
    constants: Mapping[str, str] = field(default_factory=dict)
    date_order: str | None = None  # "dmy" or "mdy"
    decimal_mark: str | None = None  # "." or ","
    encoding: str | None = None  # of a CSV file; UTF-8 unless given
    sheet: str | None = None  # of a workbook
