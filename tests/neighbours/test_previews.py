import asyncio
import gc
import threading

from db.model.sources import Source
from domain.batches.preview import preview as previewing
from domain.batches.run.verdicts import Decision
from tests.support.builders import CONSOLIDATE, orders, selection_input


async def test_a_tenants_previews_price_one_short_slice_at_a_time(api, monkeypatch):
    await api.do("saveDocuments", documents=orders(200, lines=6))
    load, pricing, lines_at_once = previewing.load_sources, [], []

    async def watched(session, reach, conversion, ids, *others):
        pricing.append(6 * len(ids))
        lines_at_once.append(sum(pricing))
        found = await load(session, reach, conversion, ids, *others)
        pricing.remove(6 * len(ids))
        return found

    monkeypatch.setattr(previewing, "load_sources", watched)
    selection = selection_input(allMatching={}, options=CONSOLIDATE)
    previews = await asyncio.gather(
        *(api.call("previewConversion", "lines", selection=selection) for _ in range(4))
    )

    assert [preview.lines for preview in previews] == [1_200] * 4
    assert max(lines_at_once) <= 500


async def test_a_preview_lets_go_of_the_records_that_it_has_counted(api, monkeypatch):
    await api.do(
        "saveDocuments", documents=[each | {"account": f"A{n % 40}"} for n, each in enumerate(orders(200))]
    )
    load, alive = previewing.load_sources, []

    def counting(*arguments):
        alive.append(sum(type(each) is Source for each in gc.get_objects()))
        return load(*arguments)

    monkeypatch.setattr(previewing, "load_sources", counting)
    monkeypatch.setattr(previewing, "_SLICE_LINES", 20)
    await api.define(chunkSize=10)
    gc.collect()
    await api.call(
        "previewConversion", "lines", selection=selection_input(allMatching={}, options=CONSOLIDATE)
    )

    assert len(alive) == 10 and max(alive) - alive[0] <= 3 * 20


async def test_a_large_document_is_decided_off_the_event_loop(api, monkeypatch):
    await api.do("saveDocuments", documents=orders(1, lines=501))
    ask_action, threads = Decision.ask_action, set()

    def noting(*arguments):
        threads.add(threading.current_thread())
        ask_action(*arguments)

    monkeypatch.setattr(Decision, "ask_action", noting)
    await api.call("previewConversion", "lines", selection=selection_input(allMatching={}))

    assert threads and threading.current_thread() not in threads
