"""Several chunks are under way at once, on a forecast of the stock and the numbers."""

import asyncio

import pytest

from db.core.database import Transaction
from db.core.errors import DatabaseUnavailable
from domain.batches import lease
from domain.batches.run import chunk, converting, verdicts
from domain.batches.settling import Settlement
from tests.invoicing.steps import CREDITING, bill, made
from tests.support.builders import COMPANY, line, order, orders

AWKWARD = [
    'say "when"',
    "back\\slash",
    "\\n is no line break",
    "two\nlines\tand a tab",
    "NULL",
    "{a,b}",
    "é😀",
]


@pytest.fixture(autouse=True)
async def one_long_turn(api, monkeypatch):
    monkeypatch.setattr(converting, "TURN_SECONDS", 60)
    await api.define(chunkSize=1)
    await api.define(CREDITING, chunkSize=1)
    await api.convert(await api.stocked(order("FIRST", line(item="OTHER"))))  # which creates the series


@pytest.fixture
def runs(monkeypatch):
    """Whether each run of chunks had a forecast. `meanwhile` comes between the first forecast and its use."""

    class Runs(list):
        meanwhile = None

    noted, run_chunks = Runs(), converting._run_chunks

    async def noting(db, run, planned, forecast, timer):
        change, noted.meanwhile = noted.meanwhile, None
        if change:
            await change()
        noted.append(forecast is not None)
        await run_chunks(db, run, planned, forecast, timer)

    monkeypatch.setattr(converting, "_run_chunks", noting)
    return noted


async def results(api, batch):
    lines = await api.call(
        "batch", "lines { nodes { processedQuantity resultDocument { number } } }", id=batch.id
    )
    return [(x.processedQuantity, x.resultDocument and x.resultDocument.number) for x in lines.lines.nodes]


def numbered(*quantities, first=2, prefix="INV"):
    serials = iter(range(first, 99))
    return [(each, f"{prefix}-{next(serials):06}" if each else None) for each in quantities]


async def test_stock_that_runs_out_midway_is_foreseen(api, runs):
    await api.stock(TEA=34)

    batch = await api.convert(await api.save(*orders(6)))

    assert await results(api, batch) == numbered(10, 10, 10, 4, 0, 0)
    assert (runs, await api.on_hand("TEA")) == ([True], 0)


@pytest.mark.parametrize(
    ("foreseen", "actual", "converted"),
    [
        (99, 25, (10, 10, 5, 0)),
        (25, 99, (10, 10, 10, 10)),
        (25, 28, (10, 10, 8, 0)),
        (None, 12, (10, 2, 0, 0)),
    ],
)
async def test_stock_that_changes_after_the_forecast_counts(api, runs, foreseen, actual, converted):
    if foreseen:
        await api.stock(TEA=foreseen)
    runs.meanwhile = lambda: api.stock(TEA=actual)

    batch = await api.convert(await api.save(*orders(4)))

    assert await results(api, batch) == numbered(*converted)
    assert (runs, await api.on_hand("TEA")) == ([True, False], actual - sum(converted))
    assert {each.attemptCount for each in await api.lines(batch)} == {1}


async def test_a_number_that_another_batch_draws_after_the_forecast_is_not_used_again(api, site, runs):
    rival, *saved = await api.stocked(*orders(4))

    async def convert_the_rival():
        await api.submit([rival])
        await site.turn()

    runs.meanwhile = convert_the_rival

    assert await results(api, await api.convert(saved)) == numbered(10, 10, 10, first=3)


async def test_nothing_is_forecast_while_another_worker_draws_from_the_series(api, site, runs):
    rival, *saved = await api.stocked(*orders(3))
    await api.submit([rival])
    await lease.claim(site.db, site.worker)

    assert await results(api, await api.convert(saved)) == numbered(10, 10)
    assert runs == [False]


async def test_a_series_that_changes_after_the_forecast_gives_its_new_numbers(api, runs):
    changed = {"company": COMPANY, "kind": "Invoice", "pattern": "NEW-{number}", "nextNumber": 2}
    runs.meanwhile = lambda: api.do("saveSeries", input=changed)

    batch = await api.convert(await api.stocked(*orders(3)))

    assert await results(api, batch) == numbered(10, 10, 10, prefix="NEW")


async def test_a_chunk_that_raises_undoes_those_behind_it_and_leaves_no_gap(api, monkeypatch):
    ask_action = verdicts.Decision.ask_action

    def failing(decision, on_hand):
        if "BAD" in decision.needed:
            raise RuntimeError
        ask_action(decision, on_hand)

    monkeypatch.setattr(verdicts.Decision, "ask_action", failing)
    given = [order(f"SO-{n}", line(item="BAD" if n == 2 else "TEA")) for n in range(7)]

    batch = await api.convert(await api.stocked(*given))

    assert await results(api, batch) == numbered(10, 10, 0, 10, 10, 10, 10)


async def test_no_chunk_commits_behind_one_whose_commit_fails(api, site, monkeypatch):
    await api.stock(TEA=0)  # so that no chunk depends on the stock or numbers of the one before
    batch = await api.submit(await api.save(*orders(6)))
    command, commits = Transaction.command, []

    async def failing(tx, text):
        if text == "commit":
            commits.append(tx)
            if len(commits) == 5:  # after the claim, the plan and two chunks
                raise DatabaseUnavailable
        await command(tx, text)

    with monkeypatch.context() as patch, pytest.raises(DatabaseUnavailable):
        patch.setattr(Transaction, "command", failing)
        await site.turn()

    assert [each.status == "FAILED" for each in await api.lines(batch)] == [True] * 2 + [False] * 4


@pytest.fixture
def slow_first_load(monkeypatch):
    load = chunk._load

    async def loading(tx, run, spans):
        await asyncio.sleep(0.1 if spans[0].first == 1 else 0)
        return await load(tx, run, spans)

    monkeypatch.setattr(chunk, "_load", loading)


@pytest.mark.usefixtures("slow_first_load")
async def test_chunks_of_deleted_records_do_not_wait_for_each_other(api, site):
    saved = await api.stocked(*orders(2))
    batch = await api.submit(saved)
    for each in saved:
        await api.do("deleteDocument", documentId=each.id)

    await asyncio.wait_for(site.work(), 30)

    assert [each.reason for each in await api.lines(batch)] == ["NOT_FOUND"] * 2


@pytest.mark.usefixtures("slow_first_load")
async def test_chunks_that_rebill_one_order_do_not_wait_for_each_other(api):
    (saved,) = await api.stocked(*orders(1))
    for _ in range(2):
        await bill(api, saved, 5)
    invoices = (await made(api))[-2:]

    batch = await asyncio.wait_for(api.convert(invoices, conversion=CREDITING, options={"rebill": True}), 30)

    assert batch.succeededLines == 2


async def test_any_text_reaches_the_invoice_as_it_was_given(api):
    saved = await api.stocked(*(order(f"SO-{n}", line(description=text)) for n, text in enumerate(AWKWARD)))

    batch = await api.convert(saved)

    shown = await api.call(
        "batch", "resultDocuments { nodes { lines { nodes { description } } } }", id=batch.id
    )
    assert [each.lines.nodes[0].description for each in shown.resultDocuments.nodes] == AWKWARD


async def test_a_lost_lease_is_not_taken_for_a_wrong_forecast(api, site, runs):
    batch = await api.submit(await api.stocked(*orders(3)))
    runs.meanwhile = lambda: site.sql("update batches set lease_token = lease_token + 1")

    await site.turn()

    assert runs == [True]
    assert {(each.resultDocument, each.attemptCount) for each in await api.lines(batch)} == {(None, 0)}


@pytest.mark.parametrize(("at_once", "lead"), [(5, 2), (3, 2), (2, 1)])
async def test_a_chunk_decides_while_the_database_has_an_earlier_ones_write(api, monkeypatch, at_once, lead):
    batch = await api.submit(await api.stocked(*orders(6)))
    ask_action, write, written, seen = verdicts.Decision.ask_action, Settlement.write, [], []

    def asking(decision, on_hand):
        seen.append(len(written))
        ask_action(decision, on_hand)

    async def writing(settlement, tx):
        written.append(settlement)
        return await write(settlement, tx)

    monkeypatch.setattr(converting, "_chunks_at_once", lambda *_: at_once)
    monkeypatch.setattr(verdicts.Decision, "ask_action", asking)
    monkeypatch.setattr(Settlement, "write", writing)
    await api.site.work()

    assert await results(api, batch) == numbered(*[10] * 6)
    assert [sent > index - lead for index, sent in enumerate(seen)] == [True] * 6
