"""What a client is told when something fails."""

from collections.abc import Sequence
from enum import auto
from typing import Any

import structlog
from graphql import GraphQLError
from prometheus_client import Counter
from starlette.exceptions import HTTPException

from db.core.errors import DatabaseUnavailable, UnstorableText
from db.model.codes import Code, Reason
from domain.basics.errors import ProcessLost, Refusal
from graph.transport import limits

log = structlog.get_logger()

INTERNAL_ERRORS = Counter("batchwright_internal_errors", "Errors with the code INTERNAL, whatever the status")

Json = dict[str, Any]


class Failure(Code):
    """The error codes that are not a Reason of the domain."""

    UNAUTHENTICATED = auto()
    UNAVAILABLE = auto()
    BATCH_DELETED = auto()
    INTERNAL = auto()


_CODE_OF_STATUS: dict[int, Code] = {
    401: Failure.UNAUTHENTICATED,
    403: Reason.FORBIDDEN,
    404: Reason.NOT_FOUND,
    413: Reason.LIMIT_EXCEEDED,
    429: Reason.LIMIT_EXCEEDED,
    500: Failure.INTERNAL,
    503: Failure.UNAVAILABLE,
    507: Failure.UNAVAILABLE,
}


class InvalidOperation(Exception):
    """The query or its variables are wrong, so nothing ran."""

    def __init__(self, errors: Sequence[GraphQLError]) -> None:
        self.errors = errors


def coded(code: Code, message: str) -> GraphQLError:
    return GraphQLError(message, extensions={"code": code})


def limit_exceeded(message: str) -> GraphQLError:
    return coded(Reason.LIMIT_EXCEEDED, message)


def _coded_entry(code: str, message: str) -> Json:
    return {"message": message, "extensions": {"code": code}}


def describe(error: Exception) -> list[Json]:
    """The `errors` of a response to an operation that raised this."""
    if isinstance(error, InvalidOperation):
        return [_entry(each, blames_input=True) for each in error.errors]
    if isinstance(error, HTTPException):
        return [_coded_entry(_CODE_OF_STATUS.get(error.status_code, Reason.INVALID_INPUT), error.detail)]
    return describe_all([error])


def describe_all(errors: Sequence[Exception]) -> list[Json]:
    return [_entry(error, blames_input=False) for error in errors[: limits.RESULT_ERRORS]]


def _entry(error: Exception, blames_input: bool) -> Json:
    entry: Json = dict(error.formatted) if isinstance(error, GraphQLError) else {"message": str(error)}
    if "code" in entry.get("extensions", ()):
        return entry
    cause = error
    while isinstance(cause, GraphQLError) and cause.original_error:
        cause = cause.original_error
    if isinstance(cause, Refusal):
        return entry | _coded_entry(cause.code, entry["message"])
    if isinstance(cause, DatabaseUnavailable | ProcessLost):
        return entry | _coded_entry(Failure.UNAVAILABLE, str(cause))
    if blames_input or isinstance(cause, UnstorableText) or _is_bad_argument(cause):
        return entry | _coded_entry(Reason.INVALID_INPUT, entry["message"])
    return entry | _masked(cause)


def _is_bad_argument(cause: Exception) -> bool:
    """Some arguments are checked only when their field runs. Their errors carry a place in the query."""
    return isinstance(cause, GraphQLError) and bool(cause.nodes)


def _masked(cause: Exception) -> Json:
    log.error("unexpected_error", exc_info=cause)
    INTERNAL_ERRORS.inc()
    request_id = structlog.contextvars.get_contextvars().get("request_id")
    return {
        "message": f"The server failed unexpectedly. Its log has the cause under request {request_id}.",
        "extensions": {"code": Failure.INTERNAL, "requestId": request_id},
    }
