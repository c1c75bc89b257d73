"""The web console's files."""

from starlette.routing import BaseRoute


def routes() -> list[BaseRoute]:
    return []
