"""A first look at a file, for choosing its columns."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from domain.exchange.imports.fields import Subject, folded
from domain.exchange.imports.layouts.layout import NO_SETUP, Setup
from domain.exchange.imports.options import ImportOptions
from domain.exchange.imports.reading.choosing import names_of, open_with_layout
from domain.exchange.imports.reading.mapping import map_fields
from domain.exchange.imports.values.cells import shown

PREVIEW_ROWS = 5


@dataclass(frozen=True, slots=True)
class Preview:
    headers: list[str]
    rows: list[list[str]]  # the first few, each as wide as the headers
    columns: dict[str, str]  # field -> header, as given or found
    constants: dict[str, str]  # field -> its fixed value
    ignored_columns: list[str]
    missing_fields: list[str]  # required, and given by no column or constant
    layout: str | None  # the one that it is read with
    layouts: list[str]  # all that could be named
    options: ImportOptions  # the caller's, over those of a saved layout


def preview_file(path: Path, subject: Subject, options: ImportOptions, setup: Setup = NO_SETUP) -> Preview:
    with open_with_layout(path, subject, options, setup) as (table, layout):
        mapping = map_fields(table.headers, subject, layout, setup)
        width = len(table.headers)
        rows = [[*map(shown, cells), *[""] * width][:width] for _, cells in islice(table.rows, PREVIEW_ROWS)]
    columns = {column.field.name: column.header for column in reversed(mapping.columns)}
    typed = {folded(name): text for name, text in layout.options.constants.items()}
    constants = {name: typed.get(folded(name), str(value)) for name, value in mapping.constants.items()}
    return Preview(
        table.headers,
        rows,
        columns,
        constants,
        mapping.ignored,
        mapping.missing,
        layout.name,
        names_of(subject, setup),
        layout.options,
    )
