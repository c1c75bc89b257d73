"""Which columns or constant give each field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from db.model.codes import DocumentStatus
from domain.basics.checks import quoted
from domain.basics.wording import in_words
from domain.exchange.imports.errors import FileRefusal, Note, UnreadableCell
from domain.exchange.imports.fields import (
    ATTRIBUTES,
    MOMENT,
    PAYMENT,
    PRICE,
    STATUS,
    Column,
    Field,
    Subject,
    folded,
)
from domain.exchange.imports.layouts.layout import Chosen, Setup, ShopLayout
from domain.exchange.imports.options import ImportOptions
from domain.exchange.imports.values.cells import PADDING, normalized
from domain.exchange.imports.values.codes import read_choice
from domain.exchange.imports.values.currency_signs import split_currency
from domain.exchange.imports.values.notation import Evidence
from domain.exchange.imports.values.payments import Payment

_USUAL_STATUSES = {"canceled": DocumentStatus.CANCELLED.value}


@dataclass(frozen=True, slots=True)
class FieldMapping:
    columns: list[Column]
    constants: dict[str, object]  # by field name
    given: frozenset[str]  # the fields that the file or its options speak of, if only to leave them empty
    ignored: list[str]  # the headers that give no field
    missing: list[str]  # the required fields that nothing gives
    notes: list[Note]
    confirmed_is_paid: bool  # unless the order's payment method says otherwise

    def positions(self, *fields: str) -> list[int]:
        """In a row that holds only the mapped cells."""
        return [position for position, column in enumerate(self.columns) if column.field.name in fields]

    def require_complete(self) -> None:
        if self.missing:
            unused = f" Unused columns: {_listed(self.ignored)}." if self.ignored else ""
            raise FileRefusal(
                f"The file has no column for {', '.join(map(in_words, self.missing))}.{unused} "
                "Name a column for each, or give it a fixed value.",
                option="columns",
                about=self.missing,
            )


def map_fields(headers: Sequence[str], subject: Subject, layout: Chosen, setup: Setup) -> FieldMapping:
    options, shop = layout.options, layout.shop
    columns = _columns(headers, subject, options, shop)
    typed = [*(shop.constants.items() if shop else ()), *options.constants.items()]
    fixed = {_field(subject, name, "constants"): text for name, text in typed}
    says_paid = any(field.name == "prepaid" for field in (*fixed, *(column.field for column in columns)))
    # Each column of payment methods would bring its own questions.
    methods = [column for column in columns if column.field.format is PAYMENT]
    columns = [column for column in columns if column not in methods[0 if says_paid else 1 :]]
    found = {column.field.name for column in columns}
    constants: dict[str, object] = {
        field.name: field.default for field in subject.fields if field.default and field.name not in found
    }
    for field, text in fixed.items():
        if cell := normalized(text).strip(PADDING):
            constants[field.name] = _constant(field, cell, options)

    notes = []
    own_currency = setup.company(str(constants.get("company"))).currency
    if shop and own_currency and "currency" not in found | constants.keys():
        constants["currency"] = own_currency
        notes.append(
            Note(None, None, f"The file names no currency, so the company's is used: {own_currency}.")
        )

    used, filled = {column.index for column in columns}, found | constants.keys()
    given = filled | {field.name for field in fixed}
    given |= {name for field in subject.fields if field.name in given for name in field.gives}
    confirmed_is_paid = bool(shop and shop.confirmed_is_paid and not says_paid)
    return FieldMapping(
        columns,
        constants,
        given=frozenset(given | {"prepaid"} if confirmed_is_paid else given),
        ignored=[header for index, header in enumerate(headers) if header and index not in used],
        missing=[f.name for f in subject.fields if f.required and filled.isdisjoint((f.name, f.stand_in))],
        notes=notes,
        confirmed_is_paid=confirmed_is_paid,
    )


def _columns(
    headers: Sequence[str], subject: Subject, options: ImportOptions, shop: ShopLayout | None
) -> list[Column]:
    chosen = {_field(subject, name, "columns"): header for name, header in options.columns.items()}
    found = {field: _indexes_of(header, headers) for field, header in chosen.items() if header}
    taken = {index for indexes in found.values() for index in indexes}
    for index, header in enumerate(headers):
        field = subject.field(header)
        # A shop means other things by our names: its "Company" is no code of ours.
        if not field or field.is_for_layouts or (shop and not field.name.startswith(ATTRIBUTES)):
            continue
        if field not in chosen and index not in taken:
            found.setdefault(field, []).append(index)
    places = [(field, _only_index(field, indexes, headers), False) for field, indexes in found.items()]
    if shop:
        first = {folded(header): index for index, header in reversed(list(enumerate(headers)))}
        # A fixed time replaces the shop's, since it is how a caller says that this file is the newest.
        fixed = [each for each in map(subject.field, options.constants) if each and each.format is MOMENT]
        places += [
            (field, first[folded(header)], name in shop.joined)
            for name, listed in {**shop.columns, **shop.joined}.items()
            if (field := _field(subject, name, "layout")) not in (*chosen, *fixed)
            for header in listed.split("|")
            if folded(header) in first
        ]
    return [
        Column(field, headers[index], index, _meanings(field, headers[index], options, shop), joins)
        for field, index, joins in places
    ]


def _meanings(field: Field, header: str, options: ImportOptions, shop: ShopLayout | None) -> dict[str, str]:
    is_the_shops = shop and folded(header) in map(folded, shop.columns.get(field.name, "").split("|"))
    meanings = dict(shop.meanings.get(field.name, {})) if shop and is_the_shops else {}
    if field.format is STATUS:
        meanings = _USUAL_STATUSES | meanings | _answers(options.statuses, DocumentStatus, "statuses")
    elif field.format is PAYMENT:
        meanings |= _answers(options.payments, Payment, "payments")
    return {folded(cell): value for cell, value in meanings.items()}


def _answers(given: Mapping[str, str], choices: type[StrEnum], option: str) -> dict[str, str]:
    meanings = {}
    for value, meant in given.items():
        try:
            meanings[normalized(value)] = str(read_choice(choices, meant))
        except UnreadableCell as error:
            raise FileRefusal(f"As the meaning of {quoted(value)}, {error}", option=option) from None
    return meanings


def _field(subject: Subject, name: str, option: str) -> Field:
    if field := subject.field(name):
        return field
    names = ", ".join(field.name for field in subject.fields if not field.is_for_layouts)
    raise FileRefusal(f"{quoted(name)} is not a field. The fields are {names}.", option=option)


def _indexes_of(wanted: str, headers: Sequence[str]) -> list[int]:
    wanted = normalized(wanted)
    exact = [index for index, header in enumerate(headers) if header == wanted]
    alike = [index for index, header in enumerate(headers) if header and folded(header) == folded(wanted)]
    if not alike:
        raise FileRefusal(
            f"The file has no column {quoted(wanted)}. Its columns are {_listed(headers)}.", option="columns"
        )
    return exact or alike


def _only_index(field: Field, indexes: list[int], headers: Sequence[str]) -> int:
    if len(indexes) > 1:
        raise FileRefusal(
            f"More than one column could be {in_words(field.name)}: "
            f"{_listed([headers[index] for index in indexes])}. "
            "Rename one, or name the right one in its exact spelling.",
            option="columns",
        )
    return indexes[0]


def _constant(field: Field, cell: str, options: ImportOptions) -> object:
    choice = ""
    if field.format.notation:
        # It was typed apart from the file, so the file's cells say nothing about it.
        evidence = Evidence(field.format.notation, options)
        evidence.weigh(cell, field.format.read, f"as the fixed value of {in_words(field.name)}")
        choice = evidence.verdict()
    try:
        if field.format is PRICE and split_currency(cell)[0].isalpha():
            raise UnreadableCell(cell, "names a currency, which only each document can")
        return field.format.read(cell, choice)
    except UnreadableCell as error:
        raise FileRefusal(
            f"As the fixed value of {in_words(field.name)}, {error}", option="constants"
        ) from None


def _listed(headers: Sequence[str]) -> str:
    return ", ".join(quoted(header) for header in headers[:50] if header)
