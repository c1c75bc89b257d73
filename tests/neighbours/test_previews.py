import asyncio

from domain.batches.submit import preview as previewing
from tests.support.builders import CONSOLIDATE, orders, selection_input


async def test_a_tenants_previews_price_one_short_slice_at_a_time(api, monkeypatch):
    await api.do("saveDocuments", documents=orders(200, lines=6))
    load, pricing, lines_at_once = previewing.load_sources, [], []

    async def watched(session, reach, conversion, ids):
        pricing.append(6 * len(ids))
        lines_at_once.append(sum(pricing))
        found = await load(session, reach, conversion, ids)
        pricing.remove(6 * len(ids))
        return found

    monkeypatch.setattr(previewing, "load_sources", watched)
    selection = selection_input(allMatching={}, options=CONSOLIDATE)
    previews = await asyncio.gather(
        *(api.call("previewConversion", "lines", selection=selection) for _ in range(4))
    )

    assert [preview.lines for preview in previews] == [1_200] * 4
    assert max(lines_at_once) <= 500
