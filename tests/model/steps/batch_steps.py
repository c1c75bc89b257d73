"""Steps that run and control batches, each taken through the API and in the model."""

from tests.model import making, selecting
from tests.model.documents import CREDIT_RETURN
from tests.model.steps.choices import mostly
from tests.support.builders import codes


async def take_turn(world, random):
    """The product chooses the batch and how far it gets. The model says what must come of that."""
    due = {batch.id: batch for batch in world.books.batches if batch.is_due}
    batch_id = await world.site.turn()
    assert batch_id in (due or [None])
    if batch := due.get(batch_id):
        if batch.state == "DRAFT":
            selecting.stage(world.books, batch)
        else:
            _follow_chunk(world.books, batch, await world.api.lines(batch), await _made_by(world, batch))


async def work(world, random):
    while any(batch.is_due for batch in world.books.batches):
        await take_turn(world, random)


async def _made_by(world, batch):
    if CREDIT_RETURN not in world.plan.conversions:
        return {}
    made = "resultDocuments(first: 100) { nodes { number taxByRate { percent netAmount taxAmount } } }"
    found = await world.api.call("batch", made, id=batch.id)
    return {each.number: each for each in found.resultDocuments.nodes}


def _follow_chunk(books, batch, shown, made):
    waiting = {line.sourceDocumentNumber for line in shown if line.status == "PENDING"}
    may_only_regroup = batch.regroups
    if batch.regroups:
        books.put_in_order(batch)
    pending = batch.having("PENDING")
    ended = [claim for claim in pending if claim.record.number not in waiting]
    assert ended or not pending or may_only_regroup

    living = [claim for claim in pending if books.exists(claim.line)]
    first = [claim for claim in living if claim in ended]
    assert first == living[: len(first)], "records run in their order"
    groups_left = {batch.group_of(claim.record) for claim in living[len(first) :]}
    assert not groups_left & {batch.group_of(claim.record) for claim in first}, "a group runs together"
    making.run(books, batch, ended, made)
    if ended or not may_only_regroup:
        batch.finish_if_done()


async def _is_accepted(world, mutation, batch, refusal):
    assert codes((await world.api.control(mutation, batch)).errors) == ([refusal] if refusal else [])
    return not refusal


async def cancel(world, random):
    batch = mostly(random, world.books.batches, lambda batch: not batch.is_finished)
    if batch and await _is_accepted(world, "cancelBatch", batch, batch.is_finished and "BATCH_FINISHED"):
        batch.cancel()


async def retry(world, random):
    if batch := mostly(random, world.books.batches, lambda batch: batch.having("FAILED")):
        is_busy = batch.state in ("DRAFT", "PAUSED")
        refusal = "BATCH_BUSY" if is_busy else not batch.having("FAILED") and "NO_FAILED_LINES"
        if await _is_accepted(world, "retryFailedLines", batch, refusal):
            world.books.retry(batch)


async def pause_or_resume(world, random):
    if batch := mostly(random, world.books.batches, lambda batch: batch.state in ("OPEN", "PAUSED")):
        mutation, state = ("resumeBatch", "OPEN") if batch.state == "PAUSED" else ("pauseBatch", "PAUSED")
        refusal = "BATCH_BUSY" if batch.state == "DRAFT" else batch.is_finished and "BATCH_FINISHED"
        if await _is_accepted(world, mutation, batch, refusal):
            batch.state = state


async def delete_batch(world, random):
    if batch := mostly(random, world.books.batches, lambda batch: not batch.is_finished):
        await world.api.do("deleteBatch", batchId=batch.id)
        world.books.batches.remove(batch)


async def delete_batch_line(world, random):
    if claims := [(batch, claim) for batch in world.books.batches[-3:] for claim in batch.claims]:
        batch, claim = random.choice(claims)
        shown = await world.api.lines(batch)
        named = [line for line in shown if (line.sourceDocumentNumber, line.sourceLineNumber) == claim.name]
        if len(named) == 1:  # lines that are gone may share a name
            await world.api.do("deleteBatchLine", lineId=named[0].id)
            batch.claims.remove(claim)
