"""The web console's files."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles

_FOLDER = Path(__file__).parents[1] / "console"

_CLOSED = (
    "default-src 'none'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
)


def page_headers(*policy: str) -> dict[str, str]:
    """Of a page that may call this server, and load only what `policy` adds."""
    return {
        "Content-Security-Policy": "; ".join((*_CLOSED, *policy)),
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "X-Frame-Options": "DENY",
        "Cache-Control": "no-cache",  # checked by ETag, so an upgrade never mixes old modules with new
    }


_HEADERS = page_headers(
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "frame-src blob:",  # the print preview
    "require-trusted-types-for 'script'",  # the browser itself refuses to read a string as markup
    "trusted-types 'none'",
)


def routes() -> list[Route]:
    files = StaticFiles(directory=_FOLDER)

    async def serve(request: Request) -> Response:
        response = await files.get_response(request.path_params.get("path", "index.html"), request.scope)
        response.headers.update(_HEADERS)
        return response

    return [Route("/", serve), Route("/console/{path:path}", serve)]
