"""examples/odoo reopens what it has cancelled, and nothing else. This needs no Odoo."""

import asyncio
from importlib import import_module

from tests.documents.steps import offered
from tests.support.builders import COMPANY, ids, orders
from tests.support.repository import ROOT


async def test_it_reopens_only_its_own_cancellations(site, api, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/odoo")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    key = (await site.user(api, name="odoo")).key
    client = import_module("batchwright_odoo.batchwright").Batchwright(site.url, key, COMPANY)
    own, again, clerks = ids(await api.save(*orders(3)))
    await asyncio.to_thread(client.cancel, [own, again])
    await api.do("reopenDocuments", documentIds=[again])
    await api.do("cancelDocuments", documentIds=[again, clerks])

    assert await asyncio.to_thread(client.reopen_own, [own, again, clerks]) == [own]
    assert await asyncio.to_thread(client.reopen_own, [clerks]) == []
    assert await offered(api) == ["SO-1"]
