"""A first look at a file, for choosing its columns."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from domain.imports.fields import Subject
from domain.imports.mapping import map_fields
from domain.imports.options import ImportOptions
from domain.imports.tables.table import open_table
from domain.imports.values.cells import shown

PREVIEW_ROWS = 5


@dataclass(frozen=True, slots=True)
class Preview:
    headers: list[str]
    rows: list[list[str]]  # the first few, each as wide as the headers
    columns: dict[str, str]  # field -> header, as given or found
    ignored_columns: list[str]
    missing_fields: list[str]  # required, and given by no column or constant


def preview_file(path: Path, subject: Subject, options: ImportOptions) -> Preview:
    with open_table(path, subject, options) as table:
        mapping = map_fields(table.headers, subject, options)
        width = len(table.headers)
        rows = [[*map(shown, cells), *[""] * width][:width] for _, cells in islice(table.rows, PREVIEW_ROWS)]
    columns = {column.field.name: column.header for column in mapping.columns}
    return Preview(table.headers, rows, columns, mapping.ignored, mapping.missing)
