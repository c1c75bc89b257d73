"""Talking to the server."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from operator import getitem
from typing import Any

import httpx
import typer

from cli.client.exits import Exit, Json, Stop, Unreachable, usage
from cli.client.terminal import say_json, warn

DEFAULT_URL = "http://127.0.0.1:8000"
USER_ERRORS = "errors { code message path }"

_TIMEOUT = httpx.Timeout(120, connect=10)
_LISTED_ERRORS = 20
_IDS_IN_QUERY = 50


class Api:
    def __init__(self, http: httpx.Client) -> None:
        self._http = http
        self._address = http.base_url.copy_with(userinfo=b"")

    def ask(self, query: str, **variables: object) -> Json:
        """The data of a GraphQL operation."""
        with self.send("POST", "graphql", json={"query": query, "variables": variables}) as response:
            data: Json = self.answer(response, "data")["data"]
        return data

    def change(self, mutation: str, **variables: object) -> Json:
        """The payload of a mutation that selects USER_ERRORS."""
        (payload,) = self.ask(mutation, **variables).values()
        if payload["errors"]:
            raise Stop(Exit.REFUSED, *payload["errors"])
        return dict(payload)

    def nodes(self, query: str, *path: str, **variables: object) -> Iterator[Json]:
        """Every node of the list at `path`. The query takes $after and selects pageInfo."""
        after = None
        while True:
            page = reduce(getitem, path, self.ask(query, after=after, **variables))
            yield from page["nodes"]
            if not page["pageInfo"]["hasNextPage"]:
                return
            after = page["pageInfo"]["endCursor"]

    def by_ids(self, type_name: str, ids: Sequence[str], selection: str) -> Iterator[Json | None]:
        """The batches or documents with these ids, in few requests."""
        for start in range(0, len(ids), _IDS_IN_QUERY):
            named = {f"n{n}": each for n, each in enumerate(ids[start : start + _IDS_IN_QUERY])}
            variables = " ".join(f"${name}: ID!" for name in named)
            fields = " ".join(f"{name}: {type_name.lower()}(id: ${name}) {{ ...state }}" for name in named)
            query = f"query({variables}) {{ {fields} }} fragment state on {type_name} {{ {selection} }}"
            yield from self.ask(query, **named).values()

    @contextmanager
    def send(self, method: str, path: str, **request: Any) -> Iterator[httpx.Response]:
        try:
            with self._http.stream(method, path, **request) as response:
                yield response
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise Unreachable(
                f"Cannot reach {self._address} ({error}). Start the server, or set BATCHWRIGHT_URL."
            ) from None
        except httpx.RequestError as error:
            raise Unreachable(f"The connection to {self._address} broke off ({error!r}).") from None
        except (UnicodeError, httpx.InvalidURL) as error:
            raise usage(f"An argument cannot be sent: {error}.") from None

    def answer(self, response: httpx.Response, expected: str) -> Json:
        """The JSON body, which has the key `expected`."""
        body = _json_object(response)
        if response.is_success and expected in body and "errors" not in body:
            return body
        raise self.failure(response)

    def failure(self, response: httpx.Response) -> Stop:
        match _json_object(response):
            case {"errors": [{"message": "Not Found" | "Method Not Allowed"}]}:
                pass  # no such route, so the address has a path too many
            case {"errors": [{"message": str(message), "extensions": {"code": code}}, *_] as errors}:
                if code == "UNAVAILABLE" or response.status_code == httpx.codes.TOO_MANY_REQUESTS:
                    return Unreachable(message)
                if code == "UNAUTHENTICATED":
                    message = (
                        "The server does not accept BATCHWRIGHT_API_KEY: it is unknown, expired or revoked."
                    )
                    return Stop(Exit.USAGE, {"code": code, "message": message})
                flat = (error.get("extensions", {}) | {"message": error["message"]} for error in errors)
                return Stop(Exit.REFUSED, *flat)
        return Unreachable(
            f"{self._address} answered {response.status_code} {response.reason_phrase}, "
            "and not as Batchwright does. Check BATCHWRIGHT_URL, and any proxy on the way."
        )


def _json_object(response: httpx.Response) -> Json:
    response.read()
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


@contextmanager
def connected(as_json: bool) -> Iterator[Api]:
    """The server that the settings name. A Stop in the block is reported, and ends the command."""
    try:
        with _http_client() as http:
            yield Api(http)
    except Stop as stop:
        if as_json:
            say_json({"errors": stop.errors})
        for error in stop.errors[:_LISTED_ERRORS]:
            warn(error["message"])
        if len(stop.errors) > _LISTED_ERRORS:
            warn(f"There are {len(stop.errors) - _LISTED_ERRORS:,} more, which --json lists.")
        raise typer.Exit(stop.exit_code) from None


def _http_client() -> httpx.Client:
    url = os.environ.get("BATCHWRIGHT_URL", "").strip() or DEFAULT_URL
    key = os.environ.get("BATCHWRIGHT_API_KEY", "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise usage(
            "Set BATCHWRIGHT_API_KEY to a key from `batchwright tenant create` or `batchwright demo`."
        )
    try:
        address = httpx.URL(url)
        if address.scheme not in ("http", "https") or not address.host or (address.port or 0) > 65_535:
            raise usage(f"BATCHWRIGHT_URL must be the server's base address, such as {DEFAULT_URL}.")
        return httpx.Client(base_url=address, headers={"Authorization": f"Bearer {key}"}, timeout=_TIMEOUT)
    except (httpx.InvalidURL, ValueError, OSError, ImportError) as error:
        raise usage(f"BATCHWRIGHT_URL, or a proxy or certificate setting, cannot be used: {error}") from None
