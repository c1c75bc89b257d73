"""What both directions share."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, TypeVar

import httpx

Record = dict[str, Any]
Item = TypeVar("Item")


class Trouble(Exception):
    """A server is out of reach or will not serve us. The round ends, and the next one takes up its work."""


class Unfit(Exception):
    """One order or document cannot be carried over, for the reason given."""


class Server:
    """A JSON API. `error_key` is in each of its own failures, which tells them from a proxy's."""

    def __init__(self, name: str, url: str, headers: dict[str, str], error_key: str) -> None:
        self._name, self._url, self._error_key = name, url.rstrip("/"), error_key
        self._http = httpx.Client(headers={"Content-Type": "application/json", **headers}, timeout=300)

    def post(self, path: str, body: Record) -> tuple[int, Any]:
        """The HTTP status and the answer."""
        try:
            response = self._http.post(self._url + path, content=json.dumps(body, default=float))
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Trouble(f"{self._name} is out of reach: {error}") from error
        with suppress(ValueError):
            answer = response.json(parse_float=Decimal)
            if response.is_success or (isinstance(answer, dict) and self._error_key in answer):
                return response.status_code, answer
        raise Trouble(f"{self._name} did not answer (HTTP {response.status_code}). Check its settings.")


def groups(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
