"""GraphiQL, for a browser that opens /graphql."""

import base64
import hashlib
import re
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Match, Route
from starlette.types import Scope

from graph.routes.headers import page_headers
from graph.transport.routes import PATH

_PAGE = Path(__file__).with_suffix(".html").read_text("utf-8")


def _policy() -> list[str]:
    """Allows the very files that the page names. Their hashes guard the console's key on this origin."""
    scripts, styles = (re.findall(f'{name}="(https://[^"]+)"', _PAGE) for name in ("src", "href"))
    (own_script,) = re.findall("<script>(.*)</script>", _PAGE, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(own_script.encode()).digest()).decode()
    return [
        f"script-src {' '.join(scripts)} 'sha256-{digest}'",
        f"style-src {' '.join(styles)} 'unsafe-inline'",  # its dialogs add styles
        "img-src data:",
        "font-src data:",
    ]


class _ForBrowsers(Route):
    """Leaves to the API every request that could be meant for it."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        match, found = super().matches(scope)
        if match is Match.FULL:
            request = Request(scope)
            if "text/html" in request.headers.get("accept", "") and "query" not in request.query_params:
                return match, found
        return Match.NONE, {}


def routes() -> list[Route]:
    headers = page_headers(*_policy()) | {"Vary": "Accept"}

    async def serve(request: Request) -> HTMLResponse:
        return HTMLResponse(_PAGE, headers=headers)

    return [_ForBrowsers(PATH, serve)]
