"""The web console's files."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles

from graph.routes.headers import page_headers

_FOLDER = Path(__file__).parents[1] / "console"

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
