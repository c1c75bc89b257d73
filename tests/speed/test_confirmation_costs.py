import pytest

from domain.batches.run import converting
from tests.deliveries.confirming import confirm, send, shipped
from tests.speed.meter import rows_read, statements
from tests.support.builders import orders


def file_of(saved, reference="S"):
    return [shipped(reference, each.number, TEA=12) for each in saved]


@pytest.mark.parametrize("records", [1, 200])
async def test_confirmations_take_the_same_statements_at_any_number(api, records):
    first, *saved = await api.stocked(*orders(records + 1, lines=3))
    await send(api, *file_of([first]))

    with statements() as run:
        await send(api, *file_of([first, *saved]), shipped("S", "UNKNOWN"))

    assert len(run) == 18


async def test_a_chunk_of_confirmations_takes_one_statement_more(api, site, monkeypatch):
    monkeypatch.setattr(converting, "TURN_SECONDS", 60)
    await api.define(chunkSize=20)
    first, *saved = await api.stocked(*orders(61, lines=2))
    await api.convert([first])

    counts = []
    for records in (saved[:20], saved[20:]):
        await send(api, *file_of(records))
        with statements() as run:
            await site.turn()
        counts.append(len(run))

    assert counts[1] - counts[0] == 2 * 5


async def test_a_confirmation_reads_no_other_sources_rows(api):
    first, *saved = await api.stocked(*orders(300, lines=2))
    await confirm(api, *file_of(saved))
    await send(api, *(shipped("WAITS", each.number, TEA=1) for each in saved))

    with rows_read() as counts:
        await send(api, *file_of([first, saved[0]]), shipped("WAITS", saved[1].number, TEA=1))

    assert [text for rows, text in counts if rows > 100] == []
