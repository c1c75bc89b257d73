"""From the flags of `submit` to the API's conditions and options."""

import re
from collections.abc import Sequence

from cli.client.api import Api
from cli.client.exits import Json, usage
from cli.client.values import literal

_OPERATORS = {"=": "IN", "!=": "NOT_IN", ">=": "AT_LEAST", "<=": "AT_MOST"}
_CONDITION = re.compile(r"(.+?)([!<>]?=)(.*)", re.DOTALL)


def conditions(given: Sequence[str]) -> list[Json]:
    """Values with the same field and sign make one condition."""
    values: dict[tuple[str, str], list[str]] = {}
    for text in given:
        match = _CONDITION.fullmatch(text)
        if not match:
            raise usage(f"--where takes a field, one of {' '.join(_OPERATORS)} and a value, not {text!r}.")
        values.setdefault((match[1].strip(), _OPERATORS[match[2]]), []).append(match[3].strip())
    return [{"field": field, "operator": sign, "values": each} for (field, sign), each in values.items()]


def typed_options(api: Api, conversion: str, given: Sequence[str]) -> Json:
    """Each value as the type that the conversion gives its option. The server reports what does not fit."""
    if not given:
        return {}
    found = api.ask("query($key: String!) { conversion(key: $key) { options { key type } } }", key=conversion)
    offered = found["conversion"]["options"] if found["conversion"] else []
    literals = {option["key"] for option in offered if option["type"] in ("BOOLEAN", "NUMBER")}
    options = {}
    for text in given:
        key, equals, value = text.partition("=")
        if not equals:
            raise usage(f"--option takes KEY=VALUE, not {text!r}.")
        options[key] = literal(value) if key in literals else value
    return options
