"""One language for filters, criteria and filter rules."""

import datetime as dt
import re
from dataclasses import dataclass

from db.model.codes import DatePreset, Operator

ATTRIBUTE = re.compile(r"attributes\.([^\x00-\x1f\ud800-\udfff]{1,100})")
NUMBER = r"^-?[0-9]{1,30}(\.[0-9]{1,30})?$"


@dataclass(frozen=True, slots=True)
class Condition:
    field: str
    operator: Operator
    values: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class DocumentFilter:
    company: str | None = None
    branch: str | None = None
    date_from: dt.date | None = None
    date_to: dt.date | None = None
    date_preset: DatePreset | None = None
    numbers: tuple[str, ...] | None = None
    search: str | None = None
    where: tuple[Condition, ...] = ()
    not_posted_to: str | None = None


EVERYTHING = DocumentFilter()


@dataclass(frozen=True, slots=True)
class Period:
    """A range of days, for the companies that share it."""

    companies: tuple[str, ...]
    first: dt.date
    last: dt.date


@dataclass(frozen=True, slots=True)
class Match:
    """A filter with nothing left that depends on the clock."""

    filter: DocumentFilter = EVERYTHING
    periods: tuple[Period, ...] = ()
    lenient: tuple[Condition, ...] = ()  # also met by a record with no value in the field
    excluded_ids: tuple[int, ...] = ()
    latest: tuple[Period, ...] = ()  # up to the date that the targets will have
    due: tuple[Period, ...] = ()  # up to the last delivery date that is taken
    newest_id: int | None = None
    batch_id: int | None = None  # that made them
    now: dt.datetime | None = None  # the time whose day is today, where that must not move
