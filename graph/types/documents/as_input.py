"""A document as the JSON of its input type. A field that the type gains is written with no further code."""

import datetime as dt
from dataclasses import fields
from decimal import Decimal
from enum import Enum
from typing import Any

from pydantic.alias_generators import to_camel

from db.model.fields import Json
from domain.documents.saving import inputs
from graph.types.documents.inputs import AdjustmentInput, DocumentInput, DocumentLineInput, DocumentTaxInput

_LISTS = {"lines": DocumentLineInput, "adjustments": AdjustmentInput, "taxes": DocumentTaxInput}


def as_json(given: inputs.DocumentInput) -> Json:
    return _object(given, DocumentInput)


def _object(given: Any, shape: Any) -> Json:
    values = {to_camel(each.name): _value(given, each.name) for each in fields(shape)}
    return {name: value for name, value in values.items() if value not in (None, ())}


def _value(given: Any, name: str) -> Any:
    if name.startswith(inputs.BUYER_PREFIX):
        return getattr(given.buyer, name.removeprefix(inputs.BUYER_PREFIX))
    match value := getattr(given, name):
        case _ if name in _LISTS:
            return [_object(each, _LISTS[name]) for each in value]
        case Enum():
            return value.name
        case Decimal():
            return f"{value:f}"
        case dt.date():
            return value.isoformat()
    return value
