"""Dates that a condition counts from the day of each run: today, today+1, today-30."""

import re
from collections.abc import Iterable

from db.model.conditions import Condition

DATE_FIELDS = ("date", "deliveryDate")

_RELATIVE = re.compile(r"today([+-][0-9]{1,4})?")


def offset(value: str) -> int | None:
    """In days. None for any other value."""
    found = _RELATIVE.fullmatch(value)
    return None if found is None else int(found[1] or 0)


def offsets(condition: Condition) -> list[int]:
    days = map(offset, condition.values if condition.field in DATE_FIELDS else ())
    return [each for each in days if each is not None]


def fixed_dates(condition: Condition) -> list[str]:
    return [value for value in condition.values if condition.field in DATE_FIELDS and offset(value) is None]


def moving(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """Those that mean something else each day."""
    return tuple(filter(offsets, conditions))
