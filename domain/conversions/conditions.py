"""Checking conditions before they become SQL."""

import datetime as dt
import re
from collections.abc import Sequence
from decimal import Decimal

from db.documents import conditions
from db.documents.conditions import DOCUMENT_FIELDS, Fields
from db.model import relative_days
from db.model.codes import DocumentStatus, Operator, Reason
from db.model.conditions import NUMBER, Condition
from domain.basics import checks, limits
from domain.basics.errors import Path, Refusal, invalid, refusal

_VALUE_COUNTS = {Operator.AT_LEAST: 1, Operator.AT_MOST: 1, Operator.IS_SET: 0, Operator.IS_EMPTY: 0}


def check_conditions(given: Sequence[Condition], *path: str | int, fields: Fields = DOCUMENT_FIELDS) -> None:
    limits.at_most(limits.CONDITIONS, given, "conditions", *path)
    limits.at_most(limits.VALUES_IN_LIST, sum(len(condition.values) for condition in given), "values", *path)
    for position, condition in enumerate(given):
        _check(condition, (*path, position), fields)


def check_rules(given: Sequence[Condition], *path: str | int) -> None:
    try:
        check_conditions(given, *path)
    except Refusal as refused:
        if refused.code is Reason.LIMIT_EXCEEDED:
            raise
        (fault,) = refused.faults
        raise refusal(Reason.INVALID_RULE, f"Invalid rule: {fault.message}", *fault.path) from None


def check_field(name: str, *path: str | int, fields: Fields = DOCUMENT_FIELDS) -> None:
    if conditions.column(name, fields) is None:
        known = ", ".join([*fields, "attributes.NAME"] if fields is DOCUMENT_FIELDS else fields)
        raise invalid(f"There is no field {checks.quoted(name)}. The fields are: {known}.", *path)


def _check(condition: Condition, path: Path, fields: Fields) -> None:
    check_field(condition.field, *path, "field", fields=fields)
    wanted = _VALUE_COUNTS.get(condition.operator, len(condition.values))
    if len(condition.values) != wanted:
        raise invalid(
            f"The test of {condition.field} takes {'one value' if wanted else 'no values'}.", *path, "values"
        )
    kind = conditions.known_column(condition.field, fields).type.python_type
    for position, value in enumerate(condition.values):
        checks.text(value, *path, "values", position)
        if expected := _unmet_form(condition.field, kind, value):
            message = f"{condition.field} needs {expected}, not {checks.quoted(value)}."
            raise invalid(message, *path, "values", position)


def _unmet_form(field: str, kind: type, value: str) -> str | None:
    if field == "status" and value not in DocumentStatus.__members__:
        return f"one of {', '.join(DocumentStatus)}"
    if kind is Decimal and not re.fullmatch(NUMBER, value):
        return "a number such as 12.5"
    if kind is dt.date and checks.as_date(value) is None and relative_days.offset(value) is None:
        return "a date such as 2030-01-31, today or today+1"
    if field == "prepaid" and value not in ("true", "false"):
        return "true or false"
    if field in ("accountCountry", "shipToCountry") and not checks.is_country(value):
        return "a country's code such as DE"
    return None
