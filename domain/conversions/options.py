"""The typed options that a submission may set."""

import math
from typing import Any

from db.model.codes import OptionType
from db.model.conversions import ConversionRow, Option
from db.model.fields import Json
from db.model.kinds import SENDABLE
from domain.basics import checks
from domain.basics.errors import invalid
from domain.conversions import crediting
from domain.conversions.actions import registry
from domain.conversions.actions.api import StockUse
from domain.conversions.actions.invoice import CONSOLIDATE

DOCUMENT_DATE = Option("documentDate", "Document date", OptionType.DATE)
SEND = Option("send", "E-mail the documents", OptionType.BOOLEAN)


def offered(definition: ConversionRow) -> list[Option]:
    """The engine's options, the action's, and the definition's own, which win where keys are the same."""
    if definition.target_kind is None:
        return []
    action = registry.find(definition.action_name)
    every = (
        DOCUMENT_DATE,
        *([SEND] if definition.target_kind in SENDABLE else []),
        *crediting.offered(definition),
        *(action.options if action else ()),
        *definition.options,
    )
    return list({option.key: option for option in every}.values())


def checked(definition: ConversionRow, given: Any, *path: str) -> Json:
    """The given options, with defaults for those left out."""
    values = checks.json_object(given, *path)
    options = {option.key: option for option in offered(definition)}
    if unknown := values.keys() - options.keys():
        key = min(unknown)
        message = f"{definition.key} has no option {checks.quoted(key)}. It has: {', '.join(options)}."
        raise invalid(message, *path, key)
    result = {}
    for key, option in options.items():
        value = option.default if values.get(key) is None else values[key]
        if value is not None:
            check_value(option, value, *path, key)
            result[key] = value
        elif option.required:
            raise invalid(f"The option {checks.quoted(option.label)} is required.", *path, key)
    if consolidates(result) and not registry.runs_in_bulk(definition):
        message = f"{CONSOLIDATE.label} needs bulk execution, which is off for {definition.display_name}."
        raise invalid(message, *path, CONSOLIDATE.key)
    return result


def stock_use(definition: ConversionRow, options: Json) -> StockUse:
    """A credit may be told to put goods back, whatever its action does."""
    return StockUse.ADDS if crediting.restocks(definition, options) else registry.stock_use(definition)


def consolidates(options: Json) -> bool:
    return options.get(CONSOLIDATE.key) is True


def sends(definition: ConversionRow, options: Json) -> bool:
    """An action's or a definition's own option of that key means something else."""
    return options.get(SEND.key) is True and SEND in offered(definition)


def check_value(option: Option, value: Any, *path: str | int) -> None:
    match option.type:
        case OptionType.BOOLEAN:
            fits, expected = isinstance(value, bool), "true or false"
        case OptionType.NUMBER:
            fits, expected = type(value) in (int, float) and math.isfinite(value), "a number"
        case OptionType.TEXT:
            fits, expected = isinstance(value, str), "a text"
        case OptionType.CHOICE:
            fits, expected = value in option.choices, f"one of {', '.join(option.choices)}"
        case OptionType.DATE:
            day = checks.as_date(value)
            checks.date(day, *path)
            fits, expected = day is not None, "a date such as 2030-01-31"
    if not fits:
        name, given = checks.quoted(option.label), checks.quoted(value)
        raise invalid(f"The option {name} must be {expected}, and is {given}.", *path)
