"""Conditions and filters, going in and coming out."""

import datetime as dt
from collections.abc import Iterable
from typing import Annotated

import strawberry

from db.documents.conditions import DOCUMENT_FIELDS, LINE_FIELDS
from db.model import conditions
from db.model.codes import DatePreset, Operator
from db.search import listings
from db.search.listings import SortField
from graph.describe import argument, field, filled, optional

_FIELD = (
    f"For documents: {', '.join(DOCUMENT_FIELDS)}, or attributes.NAME. For lines: {', '.join(LINE_FIELDS)}."
)


@strawberry.input(
    description="A test on one field. Filters, criteria and filter rules are all made of these."
)
class ConditionInput:
    operator: Operator = field("How to test it.")
    values: list[str] = field(
        "What to test against. Write dates as 2030-01-31, today or today+1.", default_factory=list
    )
    field: str = field(_FIELD)


def to_conditions(given: Iterable[ConditionInput] | None) -> tuple[conditions.Condition, ...]:
    return tuple(conditions.Condition(each.field, each.operator, tuple(each.values)) for each in given or ())


@strawberry.type(description="A test on one field.")
class Condition:
    operator: Operator = field("How it is tested.")
    values: list[str] = field("What it is tested against.")
    field: str = field(_FIELD)


@strawberry.input(description="Which documents. All that is given must hold.")
class DocumentFilter:
    company: str | None = optional("Only this company's.")
    branch: str | None = optional("Only this branch's.")
    date_from: dt.date | None = optional("Dated on or after this day.")
    date_to: dt.date | None = optional("Dated on or before this day.")
    date_preset: DatePreset | None = optional("Dated within this range.")
    numbers: list[str] | None = optional("With one of these numbers. An empty list matches nothing.")
    search: str | None = optional(
        "Part of the number, account, account name or buyer's reference, in any case."
    )
    where: list[ConditionInput] | None = optional("Further conditions.")
    not_posted_to: str | None = optional("Made by a batch, not void, and not yet posted to this system.")


def to_filter(given: DocumentFilter | None) -> conditions.DocumentFilter:
    values = filled(given) if given else {}
    if "numbers" in values:
        values["numbers"] = tuple(values["numbers"])
    values["where"] = to_conditions(values.get("where"))
    return conditions.DocumentFilter(**values)


@strawberry.type(description="A filter as it was saved. Its fields are those of DocumentFilter.")
class SavedFilter:
    company: str | None = field("Only this company's documents.")
    branch: str | None = field("Only this branch's documents.")
    date_from: dt.date | None = field("Always null: a schedule has no fixed dates.")
    date_to: dt.date | None = field("Always null: a schedule has no fixed dates.")
    date_preset: DatePreset | None = field("The range of days, as each run finds it.")
    numbers: list[str] | None = field("Only documents with these numbers.")
    search: str | None = field("The text to search for.")
    where: list[Condition] = field("Further conditions.")
    not_posted_to: str | None = field("Only documents that are not yet posted to this system.")


@strawberry.input(description="Which lines. All that is given must hold.")
class LineFilter:
    where: list[ConditionInput] | None = optional("Conditions on the line's own fields.")


@strawberry.input(description="The order of a list of documents, or of their lines.")
class DocumentOrder:
    descending: bool = field("Largest or latest first.", default=False)
    field: SortField = field("What to sort by.", default=SortField.DATE)


def to_order(given: DocumentOrder | None) -> listings.Order:
    return listings.Order(given.field, given.descending) if given else listings.Order()


Filter = Annotated[DocumentFilter | None, argument("Which documents. Left out: all.")]
OrderBy = Annotated[DocumentOrder | None, argument("Left out: oldest first.")]
ConversionKey = Annotated[str, argument("The conversion's key.")]
