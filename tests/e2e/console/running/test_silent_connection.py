"""Requests that are never answered."""

import asyncio

from playwright.async_api import expect

from tests.e2e.console.data import fresh


async def swallow_next(page, operation):
    """The result is set once one request of this operation has vanished."""
    swallowed = asyncio.Event()

    async def handle(route):
        if swallowed.is_set() or f"query {operation}(" not in route.request.post_data:
            await route.fallback()
        else:
            swallowed.set()

    await page.route("**/graphql", handle)
    return swallowed


async def test_a_request_that_is_never_answered_times_out(console, api):
    batch = await api.submit(await api.stocked(fresh("SO-1")))
    await console.page.clock.install()
    await console.page.route_web_socket("**/graphql", lambda socket: None)  # so no new connection helps
    await console.sign_in(api, "runs")
    swallowed = await swallow_next(console.page, "Batch")
    await console.follow(batch.number)
    await swallowed.wait()

    await console.page.clock.fast_forward(61_000)

    await console.shows("The server did not answer")
    await console.press("Try again")
    await expect(console.status).to_have_text("Queued")


async def test_a_question_lost_with_its_connection_is_asked_again_on_the_next(console, site, api):
    await api.submit(await api.stocked(fresh("SO-1")))
    sockets = []
    await console.page.route_web_socket(
        "**/graphql", lambda socket: (sockets.append(socket), socket.connect_to_server())
    )
    await console.sign_in(api, "runs")
    swallowed = await swallow_next(console.page, "Runs")
    await console.press("Completed")
    await swallowed.wait()
    await site.work()

    await sockets[-1].close()

    await expect(console.rows.locator(".badge")).to_have_text("Completed")
