"""An API server as a real process, for tests that watch or kill it."""

from contextlib import suppress

import httpx

from tests.support.site import eventually


async def serve(site, port, **settings):
    """The process, once it is ready."""
    process = site.spawn("serve", "--port", str(port), **settings)

    async def is_ready():
        with suppress(httpx.TransportError):
            return (await site.http.get(f"http://127.0.0.1:{port}/readyz")).is_success

    await eventually(is_ready, 90)
    return process
