"""Following and controlling batches."""

from playwright.async_api import expect

from tests.e2e.console.data import fresh, fresh_orders
from tests.e2e.console.driver import PHONE
from tests.support.builders import line
from tests.support.serving import serve
from tests.support.site import free_port


async def test_a_supervisor_watches_reads_retries_and_cancels_on_a_phone(console, site, api, gate):
    await api.define(actionName="tricky", chunkSize=1)
    await api.stock(TEA=100)
    orders = await api.save(
        fresh("SO-1"),
        fresh("SO-2", line(5, "HONEY")),
        fresh("SO-3", attributes=gate.attributes),
        fresh("SO-4"),
    )
    await console.page.set_viewport_size(PHONE)
    await console.sign_in(api, "runs")
    await console.shows("No batches yet")
    await api.submit(orders)
    site.start_worker()
    await gate.reached()
    await expect(console.rows.get_by_role("img", name="4 lines, 1 succeeded, 1 failed")).to_be_visible()
    await console.shows("50% done", " left")
    assert await console.sideways_scrollers() == []

    await console.follow("CVB-000001")
    await expect(console.field("Problems by cause")).to_contain_text("HONEY")
    assert await console.sideways_scrollers() == []
    await console.press("Cancel batch")
    await console.answer("Cancel batch")
    await expect(console.status).to_have_text("Cancelling")
    gate.open()
    await expect(console.status).to_have_text("Cancelled")
    await console.shows_facts({"Succeeded": 2, "Failed": 1, "Cancelled": 1})

    await api.stock(HONEY=5)
    await console.press("Retry failed lines")
    await console.shows_facts({"Succeeded": 3, "Failed": 0})
    await expect(console.row("SO-2")).to_contain_text("INV-000003")


async def test_views_catch_up_after_the_api_restarts(console, site, api):
    port = free_port()
    console.url = f"http://127.0.0.1:{port}"

    async def restart(server):
        server.kill()
        await console.shows("Connection lost")
        await site.work()
        return site.spawn("serve", "--port", str(port))

    first, second = await api.stocked(*fresh_orders(2))
    await api.submit([first])
    server = await serve(site, port)
    await console.page.set_viewport_size(PHONE)
    await console.sign_in(api, "runs")
    await expect(console.rows).to_contain_text("Queued")
    server = await restart(server)
    await expect(console.rows.locator(".badge")).to_have_text("Completed")

    await api.submit([second])
    await console.follow("CVB-000002")
    await expect(console.status).to_have_text("Queued")
    await restart(server)
    await expect(console.status).to_have_text("Completed")
    await expect(console.rows).to_contain_text("INV-000002")
    await expect(console.page.get_by_text("Connection lost")).to_have_count(0)


async def test_a_batch_is_paused_resumed_exported_and_deleted(console, site, api):
    batch = await api.submit(await api.stocked(*fresh_orders(3)))
    await console.sign_in(api, f"batches/{batch.id}")
    await console.press("Pause")
    await expect(console.status).to_have_text("Paused")
    await console.follow("SO-3 line 1")
    await console.shows("Attempts and timeline")
    await console.press("Delete")
    await console.answer("Delete line")
    await console.press("Resume")
    await expect(console.status).to_have_text("Queued")
    await site.work()
    await console.shows_facts({"Lines": 2, "Succeeded": 2})

    _, exported = await console.downloaded(console.press("Export", "Lines as CSV"))
    assert b"SO-2" in exported and b"INV-000002" in exported

    await console.press("Delete")
    await console.answer("Delete batch")
    await console.shows("No batches yet")


async def test_the_status_filter_and_an_open_batch_follow_what_others_do(console, site, api):
    await api.stock(TEA=100)
    batch = await api.convert(await api.save(fresh("SO-1", line(), line(5, "HONEY"))))
    await console.sign_in(api, "runs")
    await console.press("Completed")
    await console.shows("No batches with this status")
    await console.go(f"batches/{batch.id}")
    await expect(console.status).to_have_text("Completed with errors")
    await api.stock(HONEY=5)
    await api.control("retryFailedLines", batch)
    await expect(console.status).to_have_text("Queued")
    await console.page.go_back()
    await console.shows("No batches with this status")
    await site.work()
    await expect(console.rows).to_contain_text("CVB-000001")
