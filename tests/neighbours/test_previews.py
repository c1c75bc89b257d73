import asyncio

from domain.batches.submit import picking
from tests.support.builders import INVOICING, orders


async def test_a_tenants_previews_price_one_short_slice_at_a_time(api, monkeypatch):
    await api.do("saveDocuments", documents=orders(200, lines=6))
    choose, pricing, lines_at_once = picking.choose_lines, [], []

    async def watched(session, shape, field, records, **options):
        pricing.append(6 * len(records))
        lines_at_once.append(sum(pricing))
        chosen = await choose(session, shape, field, records, **options)
        pricing.remove(6 * len(records))
        return chosen

    monkeypatch.setattr(picking, "choose_lines", watched)
    selection = {"conversion": INVOICING, "allMatching": {}}
    previews = await asyncio.gather(
        *(api.call("previewConversion", "lines", selection=selection) for _ in range(4))
    )

    assert [preview.lines for preview in previews] == [1_200] * 4
    assert max(lines_at_once) <= 500
