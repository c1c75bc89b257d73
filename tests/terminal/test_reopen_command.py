"""`batchwright reopen`."""

from tests.documents.steps import offered
from tests.support.builders import ids, orders


async def test_it_reopens_all_the_orders_that_it_names_or_none(api, terminal):
    await api.do("cancelDocuments", documentIds=ids(await api.save(*orders(2))))

    assert "SO-9" in (await terminal.run("reopen", "SO-2", "SO-9", code=1)).stderr
    assert (await terminal.run("reopen", "SO-1")).stdout == "SO-1 is CONFIRMED.\n"
    assert await offered(api) == ["SO-1"]
