"""From what is typed on the command line to the API's values."""

import json
import math
from contextlib import suppress

from cli.client.exits import Json


def given(**values: object) -> Json:
    """An empty text is kept, so that a script's unset variable does not widen a filter."""
    return {name: value for name, value in values.items() if value is not None}


def enum_value(text: str) -> str:
    return text.upper().replace("-", "_")


def literal(text: str) -> object:
    """A number or a boolean. Any other text is left for the server to refuse."""
    with suppress(ValueError, TypeError, OverflowError):
        if math.isfinite(value := json.loads(text.lower())):
            return value
    return text
