"""Reading query strings. A parameter that was ignored would do what the caller did not mean, so none is."""

import datetime as dt
from collections.abc import Sequence

from starlette.datastructures import QueryParams

from db.model.books import BookPeriod
from domain.basics.checks import as_date, quoted
from domain.basics.errors import invalid
from domain.exchange.exports.periods import Wanted

_PERIOD = "company", "dateFrom", "dateTo"


def check_names(query: QueryParams, known: Sequence[str], repeatable: Sequence[str] = ()) -> None:
    for name in query:
        if name not in known:
            raise invalid(f"{quoted(name)} is not a parameter. Use {', '.join(known)}.")
        if name not in repeatable and len(set(query.getlist(name))) > 1:
            raise invalid(f"{name} is given twice.", name)


def is_set(query: QueryParams, name: str) -> bool:
    given = query.get(name, "false")
    if given not in ("true", "false"):
        raise invalid(f"{name} is true or false, not {quoted(given)}.", name)
    return given == "true"


def wanted_period(query: QueryParams) -> Wanted:
    check_names(query, (*_PERIOD, "includeVoid"))
    if missing := [name for name in _PERIOD if name not in query]:
        raise invalid(f"This export needs {', '.join(missing)}.", missing[0])
    period = BookPeriod(query["company"], _day(query, "dateFrom"), _day(query, "dateTo"))
    return Wanted(period, is_set(query, "includeVoid"))


def _day(query: QueryParams, name: str) -> dt.date:
    if day := as_date(query[name]):
        return day
    raise invalid(f"{name} must be a date such as 2030-01-31, and is {quoted(query[name])}.", name)
