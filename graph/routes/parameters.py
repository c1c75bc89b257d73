"""The query string of a period's exports."""

import datetime as dt

from starlette.requests import Request

from db.model.books import BookPeriod
from domain.checks import as_date, quoted
from domain.errors import invalid
from domain.exports.periods import Wanted

_REQUIRED = "company", "dateFrom", "dateTo"
_KNOWN = *_REQUIRED, "includeVoid"


def wanted_period(request: Request) -> Wanted:
    """A parameter that was ignored would give other figures than the caller means, so none is."""
    given = request.query_params
    for name in given:
        if name not in _KNOWN:
            raise invalid(f"The parameters are {', '.join(_KNOWN)}, and {quoted(name)} is none of them.")
        if len(given.getlist(name)) > 1:
            raise invalid(f"{name} is given twice.", name)
    if missing := [name for name in _REQUIRED if name not in given]:
        raise invalid(f"This export needs {', '.join(missing)}.", missing[0])
    if (with_void := given.get("includeVoid", "false")) not in ("true", "false"):
        raise invalid(f"includeVoid must be true or false, and is {quoted(with_void)}.", "includeVoid")
    days = (_day(given[name], name) for name in ("dateFrom", "dateTo"))
    return Wanted(BookPeriod(given["company"], *days), with_void == "true")


def _day(text: str, name: str) -> dt.date:
    if day := as_date(text):
        return day
    raise invalid(f"{name} must be a date such as 2030-01-31, and is {quoted(text)}.", name)
