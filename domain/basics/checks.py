"""Checks on single input values. Each takes the value's path, and names its last step in the message."""

import datetime as dt
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, replace
from decimal import Decimal
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import orjson
import pycountry
from pydantic.alias_generators import to_camel

from db.model.documents import MILLIONTH
from db.model.fields import Form, declared
from domain.basics import address_lists, limits
from domain.basics.currencies import MINOR_UNITS
from domain.basics.errors import Path, Refusal, invalid
from domain.basics.wording import in_words

CODE_LENGTH = 100
LABEL_LENGTH = 200
TEXT_LENGTH = 1_000
LANGUAGES = ("en", "de", "fr")

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_NOT_IN_CODES = re.compile(r"[\x00-\x1f\ud800-\udfff]")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.-]{0,59}")
_EMAIL = re.compile(r'[^\s@<>,;:"()]+@[^\s@<>,;:"()]+')
_ENDPOINT = re.compile(r"[0-9A-Za-z]{2,4}:\S.*")
_TOO_LARGE = Decimal(10**12)
_DOUBLE_DIGITS = 17
_YEARS = range(1900, 3000)


def _wrong(path: Path, problem: str) -> Refusal:
    name = next(step for step in reversed(path) if isinstance(step, str))
    return invalid(f"{in_words(name)} {problem}.", *path)


def quoted(value: object) -> str:
    """Someone's input, made safe and short enough for a message."""
    shown = _NOT_IN_CODES.sub("\ufffd", str(value))
    return f'"{shown[:CODE_LENGTH]}{"…" if len(shown) > CODE_LENGTH else ""}"'


def is_storable(value: str) -> bool:
    """PostgreSQL refuses a whole query that holds any other text."""
    return not _UNSTORABLE.search(value)


def text(value: str | None, *path: str | int, longest: int = TEXT_LENGTH) -> str | None:
    """Free text. Empty is the same as none."""
    if not value:
        return None
    if len(value) > longest:
        raise _wrong(path, f"has {len(value):,} characters, and may have {longest:,} at most")
    if _UNSTORABLE.search(value):
        raise _wrong(path, "contains a NUL character or is not valid Unicode")
    return value


def code(value: str, *path: str | int, longest: int = CODE_LENGTH) -> str:
    """A short text that identifies something."""
    if not value or value.isspace():
        raise _wrong(path, "must not be empty")
    if len(value) > longest or _NOT_IN_CODES.search(value):
        text(value, *path, longest=longest)
        raise _wrong(path, "contains a control character, such as a line break or a tab")
    return value


def optional_code(value: str | None, *path: str | int) -> str | None:
    return code(value, *path) if value and not value.isspace() else None


def name(value: str, *path: str | int) -> str:
    """A name in a definition."""
    if not _NAME.fullmatch(value):
        raise _wrong(
            path, "must be a letter followed by up to 59 letters, digits, dots, dashes or underscores"
        )
    return value


def amount(value: Decimal, *path: str | int) -> Decimal:
    if value.is_finite() and value.adjusted() < 12 and (value + MILLIONTH).same_quantum(MILLIONTH):
        return value  # it is written with six decimals at most, as nearly all are
    if not value.is_finite() or value.copy_abs() >= _TOO_LARGE:
        raise _wrong(path, "must be a number with at most 12 digits before the point")
    exact = value.quantize(MILLIONTH)
    if exact != value:
        raise _wrong(path, f"may have at most 6 decimals, and is {quoted(value)}")
    return exact


def at_least_zero(value: Decimal, *path: str | int) -> Decimal:
    if (checked := amount(value, *path)) < 0:
        raise _wrong(path, f"must not be negative, and is {value}")
    return checked


def above_zero(value: Decimal, *path: str | int) -> Decimal:
    if (checked := amount(value, *path)) <= 0:
        raise _wrong(path, f"must be above zero, and is {value}")
    return checked


def percent(value: Decimal, *path: str | int) -> Decimal:
    if not 0 <= (checked := amount(value, *path)) <= 100:
        raise _wrong(path, f"must be from 0 to 100, and is {value}")
    return checked


def between(value: int | None, lowest: int, highest: int, *path: str | int) -> int | None:
    if value is not None and not lowest <= value <= highest:
        raise _wrong(path, f"must be from {lowest:,} to {highest:,}, and is {value:,}")
    return value


def payment_days(value: int | None, *path: str | int) -> int | None:
    return between(value, 0, 3_650, *path)


def date(value: dt.date | None, *path: str | int) -> dt.date | None:
    if value is not None and value.year not in _YEARS:
        raise _wrong(path, f"must lie in the years {_YEARS[0]} to {_YEARS[-1]}, and is {value}")
    return value


def as_date(value: object) -> dt.date | None:
    """The day, if `value` is one written like 2030-01-31."""
    with suppress(ValueError):
        if isinstance(value, str) and (day := dt.date.fromisoformat(value)).isoformat() == value:
            return day
    return None


def currency(value: str, *path: str | int) -> str:
    if value.upper() not in MINOR_UNITS:
        raise _wrong(path, f"must be an ISO 4217 code such as GBP, and is {quoted(value)}")
    return value.upper()


def country(value: str, *path: str | int) -> str:
    if not is_country(value.upper()):
        raise _wrong(path, f"must be an ISO 3166-1 code of two letters, such as DE, and is {quoted(value)}")
    return value.upper()


def is_country(code: str) -> bool:
    return code in _countries()


@cache
def _countries() -> set[str]:
    return {each.alpha_2 for each in pycountry.countries} | {"XI", "XK"}  # Northern Ireland and Kosovo


def language(value: str, *path: str | int) -> str:
    if value.lower() not in LANGUAGES:
        raise _wrong(path, f"must be one of {', '.join(LANGUAGES)}, and is {quoted(value)}")
    return value.lower()


def email(value: str, *path: str | int) -> str:
    """One address, or several with commas or semicolons between them."""
    addresses = address_lists.split(text(value, *path))
    for address in addresses or [value]:
        if not _EMAIL.fullmatch(code(address, *path, longest=254)):
            problem = "must be an e-mail address, or several with commas between them"
            raise _wrong(path, f"{problem}, and has {quoted(address)}")
    if len(addresses) > limits.EMAIL_ADDRESSES:
        raise _wrong(path, f"has {len(addresses)} addresses, and may have {limits.EMAIL_ADDRESSES} at most")
    return address_lists.joined(addresses)


def endpoint(value: str, *path: str | int) -> str:
    if not _ENDPOINT.fullmatch(code(value, *path, longest=260)):
        raise _wrong(path, f"must be a scheme and an id, such as 9930:DE123456789, and is {quoted(value)}")
    return value


def time_zone(value: str | None, *path: str | int) -> None:
    if value is not None and value not in _time_zones():
        raise _wrong(path, f"must be a time zone such as Europe/London, and is {quoted(value)}")


@cache
def _time_zones() -> set[str]:
    return available_timezones() - {"localtime"}


def json_object(value: Any, *path: str | int) -> dict[str, Any]:
    """The object as it will read once stored."""
    if value is None or value == {}:
        return {}
    if not isinstance(value, dict):
        raise _wrong(path, "must be a JSON object")
    try:
        encoded = orjson.dumps(value, default=_as_double)
    except orjson.JSONEncodeError as error:
        raise _wrong(path, f"cannot be stored: {error.__cause__ or error}") from error
    limits.at_most(limits.JSON_BYTES, encoded, f"bytes of JSON in {path[-1]}", *path)
    if b"\\u0000" in encoded.replace(b"\\\\", b""):
        raise _wrong(path, "contains a NUL character")
    stored: dict[str, Any] = orjson.loads(encoded)
    return stored


def _as_double(number: Decimal) -> float:
    if len(number.as_tuple().digits) > _DOUBLE_DIGITS:
        raise ValueError(f"{number} has more than {_DOUBLE_DIGITS} digits. Send it as text")
    return float(number)


def corrections(value: object, shape: Any, *path: str | int, prefix: str = "") -> dict[str, Any]:
    """Checks the fields of `shape` by their annotations. Returns those that are to be stored otherwise."""
    changes = {}
    try:
        for name, api_name, check, may_be_blank, default in _checks_of(shape, prefix):
            if (given := getattr(value, name)) is not None and given is not default:
                checked = None if may_be_blank and not given.strip() else check(given, api_name)
                if checked is not given:
                    changes[name] = checked
    except Refusal as refused:  # the path is added only now, since passing it on costs as much as a check
        raise Refusal(*(replace(each, path=(*path, *each.path)) for each in refused.faults)) from None
    return changes


_BY_FORM: dict[object, Callable[..., Any]] = {
    str: text,
    dict: json_object,
    Decimal: amount,
    dt.date: date,
    dt.datetime: date,
    Form.CODE: code,
    Form.COUNTRY: country,
    Form.CURRENCY: currency,
    Form.EMAIL: email,
    Form.ENDPOINT: endpoint,
    Form.LANGUAGE: language,
    Form.DAYS: payment_days,
    Form.ORDINAL: lambda value, *path: between(value, 1, 2**31 - 1, *path),
    Form.PERCENT: percent,
    Form.QUANTITY: above_zero,
}


@cache
def _checks_of(shape: Any, prefix: str) -> list[tuple[str, str, Callable[..., Any], bool, object]]:
    defaults = {field.name: field.default for field in fields(shape) if isinstance(field.default, Decimal)}
    return [
        (
            field.name,
            to_camel(prefix + field.name),
            _BY_FORM[field.form],
            field.is_nullable and field.type is str,
            defaults.get(field.name),
        )
        for field in declared(shape)
        if field.form in _BY_FORM
    ]
