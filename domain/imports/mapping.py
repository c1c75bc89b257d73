"""Which column or constant gives each field."""

from collections.abc import Sequence
from dataclasses import dataclass

from domain.checks import quoted
from domain.imports.errors import FileRefusal, UnreadableCell
from domain.imports.fields import Field, Subject, folded
from domain.imports.options import ImportOptions
from domain.imports.values.cells import PADDING, normalized
from domain.imports.values.notation import Evidence


@dataclass(frozen=True, slots=True)
class Column:
    field: Field
    header: str
    index: int


@dataclass(frozen=True, slots=True)
class FieldMapping:
    columns: list[Column]
    constants: dict[str, object]  # by field name
    ignored: list[str]  # the headers that give no field
    missing: list[str]  # the required fields that nothing gives

    def require_complete(self) -> None:
        if self.missing:
            unused = f" Unused columns: {_listed(self.ignored)}." if self.ignored else ""
            raise FileRefusal(
                f"The file has no column for {', '.join(self.missing)}.{unused} Name a column with "
                f"--map {self.missing[0]}=COLUMN, "
                f"or give every row one value with --set {self.missing[0]}=VALUE",
                option="columns",
            )


def map_fields(headers: Sequence[str], subject: Subject, options: ImportOptions) -> FieldMapping:
    chosen = {_field(subject, name, "columns"): header for name, header in options.columns.items()}
    found = {field: _indexes_of(header, headers) for field, header in chosen.items() if header}
    taken = {index for indexes in found.values() for index in indexes}
    for index, header in enumerate(headers):
        field = subject.field(header)
        if field and field not in chosen and index not in taken:
            found.setdefault(field, []).append(index)
    columns = [_only_column(field, indexes, headers) for field, indexes in found.items()]

    constants: dict[str, object] = {
        field.name: field.default for field in subject.fields if field.default and field not in found
    }
    for name, text in options.constants.items():
        field = _field(subject, name, "constants")
        if cell := normalized(text).strip(PADDING):
            constants[field.name] = _constant(field, cell, options)

    used = {column.index for column in columns}
    return FieldMapping(
        columns,
        constants,
        ignored=[header for index, header in enumerate(headers) if header and index not in used],
        missing=[
            field.name
            for field in subject.fields
            if field.required and field not in found and field.name not in constants
        ],
    )


def _field(subject: Subject, name: str, option: str) -> Field:
    if field := subject.field(name):
        return field
    flag = "--map FIELD=COLUMN" if option == "columns" else "--set FIELD=VALUE"
    names = ", ".join(field.name for field in subject.fields)
    raise FileRefusal(f"{quoted(name)} is not a field. In {flag}, FIELD is one of {names}.", option=option)


def _indexes_of(wanted: str, headers: Sequence[str]) -> list[int]:
    wanted = normalized(wanted)
    exact = [index for index, header in enumerate(headers) if header == wanted]
    alike = [index for index, header in enumerate(headers) if header and folded(header) == folded(wanted)]
    if not alike:
        raise FileRefusal(
            f"The file has no column {quoted(wanted)}. "
            f"In --map FIELD=COLUMN, COLUMN is one of {_listed(headers)}.",
            option="columns",
        )
    return exact or alike


def _only_column(field: Field, indexes: list[int], headers: Sequence[str]) -> Column:
    if len(indexes) > 1:
        raise FileRefusal(
            f"More than one column could be {field.name}: {_listed([headers[index] for index in indexes])}. "
            f"Rename one, or spell the right one exactly in --map {field.name}=COLUMN",
            option="columns",
        )
    return Column(field, headers[indexes[0]], indexes[0])


def _constant(field: Field, cell: str, options: ImportOptions) -> object:
    choice = ""
    if field.format.notation:
        # It was typed apart from the file, so the file's cells say nothing about it.
        evidence = Evidence(field.format.notation, options)
        evidence.weigh(cell, field.format.read, f"in --set {field.name}")
        choice = evidence.verdict()
    try:
        return field.format.read(cell, choice)
    except UnreadableCell as error:
        raise FileRefusal(f"In --set {field.name}=VALUE, {error}", option="constants") from None


def _listed(headers: Sequence[str]) -> str:
    return ", ".join(quoted(header) for header in headers[:50] if header)
