"""Steps that submit, run and control batches, each taken through the API and in the model."""

from fractions import Fraction

from tests.model.books import Batch
from tests.model.comparison import BRANCHES
from tests.model.order_steps import some_quantity, text
from tests.support.builders import codes, pick


async def submit(world, random):
    books = world.books
    records = random.sample(books.orders, random.randint(0, 3))
    lines = [line for order in books.orders for line in order.lines]
    picks = {
        line: random.choice([None, some_quantity(random, most=3), some_quantity(random, most=3)])
        for line in random.sample(lines, random.randint(0 if records else 1, 3))
    }
    await _submit(world, records, picks)


async def submit_instalment(world, random):
    """A little of a line that has been billed before, if there is one, so that roundings pile up."""
    books = world.books
    if lines := [line for order in books.orders for line in order.lines if books.available(line)]:
        line = random.choice([line for line in lines if books.converted(line)] or lines)
        await _submit(world, [], {line: Fraction(random.randint(1, 7), 8)})


async def _submit(world, records, picks):
    books = world.books
    claims = books.claims(records, picks)
    request = {
        "records": records,
        "lines": [pick(line, asked and text(asked)) for line, asked in picks.items()],
        "key": f"key-{next(world.serials)}",
    }
    payload = await world.api.try_submit(**request)
    if not claims:
        assert set(codes(payload.errors)) == {"CRITERIA_NOT_MET"}
    elif not world.excludes_errors and any(claim.status == "SKIPPED" for claim in claims):
        assert payload.errors[0].code == "LINES_UNAVAILABLE"
    else:
        assert payload.receipt.totalQuantity == sum(claim.reserved for claim in claims)
        for batch in payload.receipt.batches:
            books.batches.append(
                Batch([c for c in claims if c.line.order.branch == batch.branch], id=batch.id)
            )
        world.accepted.append(request)


async def submit_again(world, random):
    if world.accepted:
        assert (await world.api.try_submit(**random.choice(world.accepted))).receipt.replayed


async def select_all(world, random):
    """Each is more urgent than all before it, so that it is staged before anything else moves."""
    books, branch = world.books, random.choice(BRANCHES)
    claims = books.claims([order for order in books.orders if order.branch == branch], {})
    opened = await world.api.submit(allMatching={"branch": branch}, priority=world.priorities.pop())
    while (await world.api.batch(opened)).status == "DRAFT":
        assert await world.site.turn() == opened.id
    books.batches.append(Batch([claim for claim in claims if claim.reserved], id=opened.id))
    books.batches[-1].finish_if_done()


async def take_turn(world, random):
    """The product chooses the batch and how far it gets. The model says what must come of that."""
    due = {batch.id: batch for batch in world.books.batches if batch.state == "OPEN"}
    batch_id = await world.site.turn()
    assert batch_id in (due or [None])
    if batch := due.get(batch_id):
        shown = dict(zip(batch.claims, await world.api.lines(batch), strict=True))
        ended = [claim for claim in batch.having("PENDING") if shown[claim].status != "PENDING"]
        assert ended or not batch.having("PENDING")
        world.books.run(ended)
        assert not {c.line.order for c in ended} & {c.line.order for c in batch.having("PENDING")}
        batch.finish_if_done()


def _some_batch(world, random, is_apt):
    """Mostly one that the step applies to."""
    apt = [batch for batch in world.books.batches if is_apt(batch) or random.random() < 0.05]
    return random.choice(apt) if apt else None


async def _is_accepted(world, mutation, batch, refusal):
    assert codes((await world.api.control(mutation, batch)).errors) == ([refusal] if refusal else [])
    return not refusal


async def cancel(world, random):
    batch = _some_batch(world, random, lambda batch: not batch.is_finished)
    if batch and await _is_accepted(world, "cancelBatch", batch, batch.is_finished and "BATCH_FINISHED"):
        world.books.cancel(batch)


async def retry(world, random):
    if batch := _some_batch(world, random, lambda batch: batch.having("FAILED")):
        refusal = (
            "BATCH_BUSY" if batch.state == "PAUSED" else not batch.having("FAILED") and "NO_FAILED_LINES"
        )
        if await _is_accepted(world, "retryFailedLines", batch, refusal):
            world.books.retry(batch)


async def pause_or_resume(world, random):
    if batch := _some_batch(world, random, lambda batch: not batch.is_finished):
        mutation, state = ("resumeBatch", "OPEN") if batch.state == "PAUSED" else ("pauseBatch", "PAUSED")
        if await _is_accepted(world, mutation, batch, batch.is_finished and "BATCH_FINISHED"):
            batch.state = state


async def delete_batch(world, random):
    if batch := _some_batch(world, random, lambda batch: not batch.is_finished):
        await world.api.do("deleteBatch", batchId=batch.id)
        world.books.batches.remove(batch)


async def delete_batch_line(world, random):
    if claims := [(batch, claim) for batch in world.books.batches[-3:] for claim in batch.claims]:
        batch, claim = random.choice(claims)
        shown = (await world.api.lines(batch))[batch.claims.index(claim)]
        await world.api.do("deleteBatchLine", lineId=shown.id)
        batch.claims.remove(claim)
