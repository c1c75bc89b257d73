"""JSON in and out, and the parameters of a GraphQL request."""

import json
import re
from array import array
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate
from typing import Any, NoReturn

import orjson

from db.model.codes import Reason
from domain.basics.errors import Refusal, invalid, refusal
from graph.transport import limits
from graph.transport.errors import Json, describe

INT_CHARACTERS = 18  # orjson cannot write an integer past 64 bits.

_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{},'))
_NESTING_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # +1 and -1, as signed bytes


@dataclass(frozen=True, slots=True)
class Params:
    query: str
    variables: Json
    operation_name: str | None


def read_params(request: object) -> Params:
    if isinstance(request, list):
        raise invalid("Batched requests are not supported. Send one operation a request.")
    if not isinstance(request, dict) or not isinstance(request.get("query"), str):
        raise invalid('A request must be a JSON object whose "query" is a string.')
    if not isinstance(request.get("operationName"), str | None):
        raise invalid('"operationName" must be a string or null.')
    for name in ("variables", "extensions"):
        if not isinstance(request.get(name), dict | None):
            raise invalid(f'"{name}" must be an object or null.')
    return Params(request["query"], request.get("variables") or {}, request.get("operationName") or None)


def decode(raw: bytes) -> Any:
    """Read JSON. A number keeps all its digits: it is an int, or else a Decimal."""
    unescaped = raw.replace(b"\\\\", b"").replace(b'\\"', b"")
    _check_structure(unescaped)
    try:
        value = _DECODER.decode(raw.decode())
        if _SURROGATE_ESCAPE.search(unescaped):
            encode(value)  # This fails on half a surrogate pair, which could not be stored or sent.
    except (UnicodeDecodeError, orjson.JSONEncodeError):
        raise invalid("The request is not valid UTF-8 text.") from None
    except json.JSONDecodeError as error:
        raise invalid(f"The request is not valid JSON: {error}.") from None
    return value


def encode(value: object) -> str:
    return orjson.dumps(value, default=_exact_number).decode()


def encoded_size(value: object) -> int:
    return len(orjson.dumps(value, _exact_number))


def encode_failure(error: Exception) -> str:
    return encode({"errors": describe(error)})


def _check_structure(unescaped: bytes) -> None:
    """Measure the JSON from its punctuation outside strings, before any of it is built in memory."""
    punctuation = unescaped.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    structure = b"".join(punctuation.split(b'"')[::2])
    if structure.count(b",") >= limits.JSON_VALUES or len(structure) > 3 * limits.JSON_VALUES:
        raise _too_much(f"The request has more than the limit of {limits.JSON_VALUES:,} JSON values.")
    if structure.count(b"{") > limits.JSON_OBJECTS:
        raise _too_much(f"The request has more than the limit of {limits.JSON_OBJECTS:,} JSON objects.")
    steps = array("b", structure.translate(_NESTING_STEPS, b","))
    if max(accumulate(steps), default=0) > limits.JSON_NESTING:
        raise _too_much(f"The request's JSON is nested deeper than the limit of {limits.JSON_NESTING}.")


def _too_much(message: str) -> Refusal:
    return refusal(Reason.LIMIT_EXCEEDED, message)


def _decimal(text: str) -> Decimal:
    if len(text) > limits.NUMBER_CHARACTERS:
        raise _too_much(f"A number is longer than the limit of {limits.NUMBER_CHARACTERS} characters.")
    if len(text.lower().partition("e")[2].lstrip("+-0")) > 2:
        raise _too_much(f"The exponent of {text} is past the limit of 99.")
    return Decimal(text)


def _integer(text: str) -> int | Decimal:
    return int(text) if len(text) <= INT_CHARACTERS else _decimal(text)


def _constant(name: str) -> NoReturn:
    raise invalid(f"The request is not valid JSON: {name} is not a number.")


def _exact_number(value: object) -> orjson.Fragment:
    if not isinstance(value, Decimal):
        raise TypeError
    return orjson.Fragment(str(value))


_DECODER = json.JSONDecoder(parse_float=_decimal, parse_int=_integer, parse_constant=_constant)
