"""Where each year's count begins once a series is changed."""

import datetime as dt
from collections.abc import Mapping

from db.model.setup import SeriesRow
from domain.errors import invalid
from domain.setup.numbering import next_serial, period


def starts_after_change(
    before: SeriesRow, wanted: SeriesRow, next_number: int | None, today: dt.date, highest: Mapping[str, int]
) -> dict[str, int]:
    """The periods that do not begin at the first number. `highest` has each one's last serial in use.

    The present period begins where the admin says, or the change is refused. Any other goes on after its
    last number, so that old years neither stand in the way of a change nor get a number twice.
    """
    present = period(wanted, today)
    start = next_number or _unused_start(before, wanted, today) or wanted.first_number
    if start <= highest.get(present, 0):
        raise invalid(
            "This series could issue a number that exists. "
            f"Change the pattern, or start at {highest[present] + 1} as the next number.",
            "input",
            "nextNumber" if next_number else "firstNumber",
        )
    others = {name: serial + 1 for name, serial in highest.items()}
    if _form(before) == _form(wanted):
        # The numbers below an earlier year's nextNumber were issued elsewhere, and are still taken.
        others |= {name: max(next_serial(before, name), others.get(name, 0)) for name in before.starts}
    starts = {name: serial for name, serial in others.items() if serial > wanted.first_number}
    return {
        name: serial for name, serial in (starts | {present: start}).items() if serial != wanted.first_number
    }


def _unused_start(before: SeriesRow, wanted: SeriesRow, today: dt.date) -> int | None:
    """A nextNumber that nothing has drawn yet outlasts a change of the other fields."""
    present = period(before, today)
    is_replaced = not wanted.yearly_restart and wanted.first_number != before.first_number
    return None if is_replaced or present in before.issued else before.starts.get(present)


def _form(series: SeriesRow) -> tuple[object, ...]:
    return series.pattern, series.width, series.yearly_restart
