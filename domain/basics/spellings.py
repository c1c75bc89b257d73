"""Codes that differ only in case or spaces, and so would be taken for the same."""

from collections.abc import Collection
from unicodedata import normalize

from domain.basics.checks import quoted
from domain.basics.errors import invalid


def without_case(code: str) -> str:
    return normalize("NFKC", code).casefold().strip()


def other_spelling(code: str, known: Collection[str]) -> str | None:
    if code in known:
        return None
    return min((other for other in known if without_case(other) == without_case(code)), default=None)


def check_spelling(what: str, code: str, known: Collection[str], *path: str | int) -> None:
    if other := other_spelling(code, known):
        message = f"The {what} {quoted(code)} differs from {quoted(other)} only in case or spaces. Use that."
        raise invalid(message, *path)
