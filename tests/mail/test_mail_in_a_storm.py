import asyncio

from domain.exchange.mail import connection
from tests.mail.steps import an_invoice, send
from tests.mail.storm import mail_through_a_storm
from tests.support.builders import order


async def test_every_invoice_arrives_and_every_repeat_is_the_same_mail(site, api, inbox):
    troubles, repeats = await mail_through_a_storm(site, api, inbox, invoices=30, every=6)
    assert troubles.keys() == {"refuse", "quota", "hang", "restart", "kill"}
    assert repeats >= 3


async def test_a_mail_that_hangs_holds_up_neither_another_tenant_nor_converting(
    site, api, inbox, monkeypatch
):
    monkeypatch.setattr(connection, "HANGING_SECONDS", 0.2)
    hanging, released = asyncio.Event(), asyncio.Event()

    async def hang_on_the_first(address):
        if not hanging.is_set():
            hanging.set()
            await released.wait()

    inbox.on_rcpt = hang_on_the_first
    await send(api, await an_invoice(api))
    site.start_worker(delivers=True)
    await hanging.wait()
    other = await site.tenant("other")
    await other.submit(
        await other.stocked(order("SO-1", accountEmail="b@other.example")), options={"send": True}
    )
    await inbox.received(1)
    released.set()
    await inbox.received(2)
    assert inbox.recipients == ["b@other.example", "ap@buyer.example"]
