"""Number series."""

from typing import Annotated

import strawberry

from domain.foundation.setup.numbering import LAST_START
from domain.foundation.setup.series import SeriesToday, list_series, save_series
from graph.context import Info
from graph.describe import EXPECTED, argument, field, filled, optional
from graph.types.errors import Answer, Payload, answer


def _as_int(root: SeriesToday) -> int | None:
    return root.next_number if root.next_number <= LAST_START else None


@strawberry.type(description="Where a yearly series stands in one year.")
class SeriesYear:
    year: int = field("As {year} shows it.")
    next_number: int | None = field("Null if that is too large for an Int.", _as_int)


@strawberry.type(
    description="How one company's documents of one kind, or the tenant's batches, are numbered."
)
class Series:
    company: str | None = field("Null for batch numbers.", lambda root: root.company or None)
    kind: str | None = field("Null for batch numbers.", lambda root: root.kind or None)
    pattern: str = field("Text around {number}, and perhaps {year}, {yy}, {month} and {branch}.")
    width: int = field("{number} is padded with zeros to this many digits.")
    first_number: int = field("Where it starts, and restarts each year.")
    next_number: int | None = field(
        "What a document dated today would get. Null if that is too large for an Int.", _as_int
    )
    year: int | None = field("The year of nextNumber. Null without yearlyRestart.")
    other_years: list[SeriesYear] = field("The other years that have numbers, or were given a next one.")
    moved_in_year: int | None = field(
        "When it took over from another system. With yearlyRestart, an earlier year must be in otherYears "
        "before a document can be dated in it."
    )
    yearly_restart: bool = field("Whether each year of the document's date counts afresh.")
    year_start_month: int = field("The month in which {year}, {yy} and the yearly restart change.")
    issued: int = field(
        "How many numbers it has given since it was last changed.", lambda root: sum(root.issued.values())
    )


@strawberry.input(description="Sets a series, changing only the fields given. A new pattern starts afresh.")
class SeriesInput:
    company: str | None = optional("Leave out company and kind for batch numbers.")
    kind: str | None = optional("The kind of document.")
    pattern: str | None = optional("Such as INV-{year}-{branch}-{number}. It also takes {yy} and {month}.")
    width: int | None = optional("From 1 to 18. 6 when new.")
    first_number: int | None = optional("Where it starts, and restarts each year. 1 when new.")
    next_number: int | None = optional(
        "The next number of one year alone. Without yearlyRestart, the next number of the one count."
    )
    year: int | None = optional("The year whose nextNumber is given, where it is not the present one.")
    yearly_restart: bool | None = optional("Needs {year} or {yy} in the pattern.")
    year_start_month: int | None = optional(
        "The month in which {year}, {yy} and the yearly restart change, from 1 to 12. 1 when new."
    )


@strawberry.type(description="The answer to saveSeries.")
class SeriesPayload(Payload):
    result: Series | None = field("The series as it is now.", name="series")


async def _series(
    info: Info,
    include_unused: Annotated[bool, argument("Also the defaults that have given no number yet.")] = False,
) -> list[SeriesToday]:
    return await list_series(info.context, info.context.caller, with_unused=include_unused)


async def _save_series(
    info: Info,
    input: Annotated[SeriesInput, argument("The series.")],
    expected: Annotated[
        SeriesInput | None,
        argument(f"{EXPECTED} Its nextNumber is that of its year, or else of the present one."),
    ] = None,
) -> Answer:
    changes, seen = filled(input), filled(expected) if expected else {}
    company, kind, next_number, year = (
        changes.pop(name, None) for name in ("company", "kind", "next_number", "year")
    )
    return await answer(info, save_series, company, kind, changes, next_number, year, seen)


@strawberry.type
class Query:
    series: list[Series] = field("The number series that are set up or in use. For admins.", _series)


@strawberry.type
class Mutation:
    save_series: SeriesPayload = field("Sets a number series. For admins.", _save_series)
