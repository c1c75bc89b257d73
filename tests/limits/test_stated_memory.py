"""A real server stays within the 250 MB that the manual allows it."""

import asyncio
import random
from pathlib import Path

import httpx
import pytest

from tests.e_invoices.parties import BUYER, SELLER
from tests.invoicing.steps import set_company
from tests.printing.test_logos import encoded
from tests.support.builders import line, order
from tests.support.client import Client
from tests.support.serving import serve
from tests.support.site import Site, free_port


@pytest.fixture
async def served(site, api):
    """The admin, on a `serve` process whose peak is checked afterwards."""
    port = free_port()
    process = await serve(site, port, log_level="warning")
    url = f"http://127.0.0.1:{port}"
    async with httpx.AsyncClient(base_url=url, timeout=120, trust_env=False, verify=False) as http:
        client = Client(Site(site.urls, site.db, http, url, None), api.key)
        client.status = Path(f"/proc/{process.pid}/status")
        yield client


def peak_megabytes(served):
    return int(served.status.read_text().partition("VmHWM:")[2].split()[0]) / 1024


async def test_eight_of_the_largest_logos_at_once(served):
    logo = encoded((0, 90, 90, 200), "RGBA", (4000, 4000))

    await asyncio.gather(*(set_company(served, code=f"C{n}", logo=logo) for n in range(8)))

    assert len(logo) < 110_000 and peak_megabytes(served) < 250


async def test_the_files_of_the_longest_invoice_with_the_longest_descriptions(api, served):
    words = random.Random(7).choices(["thé", "d’Assam", "en vrac,", "récolte"], k=300)
    lines = [line(description=f"{n} {' '.join(words)}"[:1000], taxPercent="19") for n in range(10_000)]
    await set_company(api, **SELLER)
    await api.define(checksStock=False)
    (saved,) = await api.save(order("SO-1", *lines, **BUYER))
    batch = await api.convert([saved])
    (made,) = await api.documents()

    zipped = f"/batches/{batch.id}/documents.zip?format=PEPPOL"
    for url in (f"/documents/{made.id}/peppol.xml", f"/batches/{batch.id}/documents.csv", zipped):
        assert (await served.site.http.get(url, headers=served.headers)).raise_for_status().content

    assert peak_megabytes(served) < 250
