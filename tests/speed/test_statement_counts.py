import pytest

from domain.batches.run import converting
from tests.speed.meter import statements
from tests.support.builders import INVOICING, SCHEDULED_INVOICING, line, order, orders

LINE = f"""id document {{ id }} sourceLine {{ id }} targetLines {{ id }}
    quantities(conversion: "{INVOICING}") {{ held }}"""
BATCH = """id canRetry createdBy { name } problems { lines } resultDocuments { nodes { id } }
    lines { totalCount nodes { resultDocument { id } } }"""

# field: (arguments, selection of a node, statements with the one that checks the key)
LISTS = {
    "sourceDocuments": ({"conversion": INVOICING}, "id lines { totalCount nodes { id } }", 5),
    "sourceLines": ({"conversion": INVOICING}, LINE, 8),
    "heldQuantities": ({"conversion": INVOICING}, "quantity line { id } batches { id }", 6),
    "documents": ({"kind": "Invoice"}, "id batch { id } lines { nodes { sourceLine { id } } }", 6),
    "batches": ({}, BATCH, 9),
    "jobRuns": ({}, "id batch { id }", 4),
    "schedules": ({}, "key timeZone nextRuns owner { name }", 5),
}


@pytest.mark.parametrize("records", [1, 200])
async def test_a_submission_takes_the_same_statements_at_any_size(api, records):
    first, *saved = await api.stocked(*orders(records + 1, lines=3))
    await api.submit([first])  # the first one also creates the series

    with statements() as run:
        await api.submit(saved)

    assert len(run) == 15


@pytest.mark.parametrize("chunk_size", [1, 100])
async def test_a_chunk_takes_four_statements_at_any_size(api, site, monkeypatch, chunk_size):
    monkeypatch.setattr(converting, "TURN_SECONDS", 60)
    await api.define(chunkSize=chunk_size)
    first, *saved = await api.stocked(*orders(1 + 6 * chunk_size))
    await api.convert([first])

    counts = []
    for records in (saved[: 2 * chunk_size], saved[2 * chunk_size :]):
        await api.submit(records)
        with statements() as run:
            await site.turn()
        counts.append(len(run))

    two_chunks, four_chunks = counts
    assert (two_chunks, four_chunks - two_chunks) == (20, 2 * 4)


@pytest.mark.parametrize("size", [1, 12])
async def test_no_list_takes_a_query_a_row(api, size):
    for n in range(size):
        (done, held) = await api.stocked(order(f"A-{n}"), order(f"B-{n}", line(), line()))
        (short,) = await api.save(order(f"C-{n}", line(item="NONE")))
        await api.convert([done, short])
        lines = [{"lineId": held.lines.nodes[0].id, "quantity": "1"}]
        await api.submit(conversion=SCHEDULED_INVOICING, lines=lines, runAt="2099-01-01T00:00:00Z")
        await api.do(
            "saveSchedule", input={"key": f"s{n}", "conversion": SCHEDULED_INVOICING, "cron": "0 0 1 1 *"}
        )

    counted = {}
    for field, (arguments, selection, _) in LISTS.items():
        with statements() as run:
            page = await api.call(field, f"totalCount nodes {{ {selection} }}", **arguments)
        assert page.totalCount >= size
        counted[field] = len(run)

    assert counted == {field: expected for field, (*_, expected) in LISTS.items()}
