"""Where each year's count begins once a series is changed."""

import datetime as dt
from collections.abc import Mapping
from typing import NamedTuple

from db.model.setup import SeriesRow
from domain.basics.errors import invalid
from domain.foundation.setup.numbering import next_serial, period, year_of


class NextNumber(NamedTuple):
    serial: int
    day: dt.date  # any in its year


def starts_after_change(
    before: SeriesRow, wanted: SeriesRow, given: NextNumber | None, today: dt.date, highest: Mapping[str, int]
) -> dict[str, int]:
    """Where the periods begin of which anything is known. `highest` has each one's last serial in use.

    The present period and the given one begin where the admin says, or the change is refused. Any other goes
    on after its last number, so that old years neither stand in the way of a change nor get a number twice.
    """
    present = period(wanted, today)
    starts = {name: serial + 1 for name, serial in highest.items()}
    if _form(before) == _form(wanted):
        # The numbers below an earlier year's nextNumber were issued elsewhere, and are still taken.
        counted = before.starts | before.issued
        starts |= {name: max(next_serial(before, name), starts.get(name, 0)) for name in counted}
    starts = {name: max(serial, wanted.first_number) for name, serial in starts.items() if name != present}
    if carried := _carried_start(before, wanted, today):
        starts[present] = carried
    chosen = {present: "firstNumber"}
    if given:
        starts[period(wanted, given.day)] = given.serial
        chosen[period(wanted, given.day)] = "nextNumber"
    for name, field in chosen.items():
        if starts.get(name, wanted.first_number) <= highest.get(name, 0):
            raise invalid(
                "This series could issue a number that exists. "
                f"Change the pattern, or start at {highest[name] + 1} as the next number.",
                "input",
                field,
            )
    return starts


def moved_in_year(before: SeriesRow, wanted: SeriesRow, given: NextNumber | None) -> int | None:
    """A next number goes on from another system if it begins an unused series, or skips some."""
    is_unused = not (before.issued or before.starts)
    if given and wanted.kind and (is_unused or given.serial > next_serial(before, period(before, given.day))):
        return max(year_of(wanted, given.day), before.moved_in_year or 0)
    return before.moved_in_year


def _carried_start(before: SeriesRow, wanted: SeriesRow, today: dt.date) -> int | None:
    """The count goes on under the same pattern. A nextNumber that nothing has drawn outlasts that too."""
    present = period(before, today)
    if present not in before.issued:
        is_replaced = not wanted.yearly_restart and wanted.first_number != before.first_number
        return None if is_replaced else before.starts.get(present)
    goes_on = (_form(before), before.first_number) == (_form(wanted), wanted.first_number)
    return next_serial(before, present) if goes_on and present == period(wanted, today) else None


def _form(series: SeriesRow) -> tuple[object, ...]:
    """Without the width: 300 is the same number in four digits as in six."""
    return series.pattern, series.yearly_restart
