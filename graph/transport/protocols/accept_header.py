"""Reads an Accept header into the kinds of response that the client takes."""

from dataclasses import dataclass
from functools import lru_cache

from starlette.exceptions import HTTPException

from graph.transport.protocols.http_streams import MULTIPART, SSE, Framing

JSON = "application/json"
GRAPHQL_RESPONSE = "application/graphql-response+json"

_SINGLE = {GRAPHQL_RESPONSE: GRAPHQL_RESPONSE, JSON: JSON, "application/*": JSON, "*/*": JSON}
_STREAMS = {"text/event-stream": SSE, "multipart/mixed": MULTIPART}


@dataclass(frozen=True)
class Accepted:
    """The client's first choice for a single response and for a stream. At least one is set."""

    single: str | None
    stream: Framing | None


@lru_cache(maxsize=64)
def negotiate(accept: str) -> Accepted:
    ranges = [[part.strip() for part in each.split(";")] for each in (accept or "*/*").lower().split(",")]
    wanted = [each[0] for each in sorted(ranges, key=_quality, reverse=True) if _quality(each) > 0]
    accepted = Accepted(
        single=next((_SINGLE[name] for name in wanted if name in _SINGLE), None),
        stream=next((_STREAMS[name] for name in wanted if name in _STREAMS), None),
    )
    if not accepted.single and not accepted.stream:
        raise HTTPException(
            406, f"Accept must allow one of {GRAPHQL_RESPONSE}, {JSON}, {', '.join(_STREAMS)}."
        )
    return accepted


def _quality(media_range: list[str]) -> float:
    try:
        return next((float(part[2:]) for part in media_range if part.startswith("q=")), 1)
    except ValueError:
        return 0
