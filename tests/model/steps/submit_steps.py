"""Steps that submit, each taken through the API and in the model."""

import math
from fractions import Fraction

from tests.model import selecting
from tests.model.batches import Batch, Part, Submission
from tests.model.documents import CREDIT, INVOICE, INVOICE_ORDER
from tests.model.steps.choices import some_of, some_quantity, text
from tests.support.builders import codes, pick


def open_sources(world, conversion):
    return [
        each for each in world.known(conversion.source_kind) if any(map(world.books.available, each.lines))
    ]


def _begin(world, random, total_parts=1, *, may_credit=True):
    """A submission, of a conversion that has something to convert if there is one."""
    allowed = [each for each in world.plan.conversions if may_credit or each.source_kind != INVOICE]
    conversion = random.choice([each for each in allowed if open_sources(world, each)] or [INVOICE_ORDER])
    consolidates = random.random() < world.plan.consolidating and conversion.target_kind != CREDIT
    return Submission(f"key-{next(world.serials)}", conversion, consolidates, total_parts)


def _some_picks(world, random, submission, number=1):
    everything = world.known(submission.conversion.source_kind)
    sources = (random.random() < 0.7 and open_sources(world, submission.conversion)) or everything
    records = some_of(random, sources, most=6 if submission.consolidates else 2)
    lines = [line for source in sources for line in source.lines]
    picked = some_of(random, lines, most=3) or ([] if records else [random.choice(lines)])
    for earlier in submission.parts:  # parts that overlap are the ones that can go wrong
        picked += [line for line in earlier.picks if world.books.exists(line) and random.random() < 0.8]
    return Part(number, records, {line: _some_share(random, line) for line in picked})


def _some_share(random, line):
    """All that is available, or a quantity that may be too much."""
    return None if random.random() < 0.25 else some_quantity(random, most=math.ceil(line.quantity))


async def submit(world, random):
    submission = _begin(world, random)
    await _send(world, submission, _some_picks(world, random, submission))


async def submit_whole(world, conversion, records):
    submission = Submission(f"key-{next(world.serials)}", conversion, consolidates=False)
    await _send(world, submission, Part(1, records, {}))


async def submit_instalment(world, random):
    """A little of a line that has been converted before, if there is one, so that roundings pile up."""
    books, submission = world.books, _begin(world, random)
    sources = world.known(submission.conversion.source_kind)
    if lines := [line for source in sources for line in source.lines if books.available(line)]:
        line = random.choice([line for line in lines if books.converted(line)] or lines)
        await _send(world, submission, Part(1, [], {line: Fraction(random.randint(1, 7), 8)}))


async def submit_part(world, random):
    """Parts come in any order, with other steps between them."""
    submission = world.unfinished = world.unfinished or _begin(world, random, random.randint(2, 3))
    missing = set(range(1, submission.total_parts + 1)) - {part.number for part in submission.parts}
    part = _some_picks(world, random, submission, random.choice(sorted(missing)))
    is_broken = any(b.is_finished or b not in world.books.batches for b in submission.batches.values())
    if is_broken:
        assert codes((await world.api.try_submit(**_request(submission, part))).errors) == ["BATCH_FINISHED"]
    else:
        await _send(world, submission, part)
    if is_broken or submission.is_whole:
        world.unfinished = None


def _terms(submission):
    conversion, options = submission.conversion, {"consolidate": submission.consolidates}
    if conversion.target_kind == CREDIT:
        options = {"restock": conversion.restocks}
    if conversion.source_kind == INVOICE:
        options["rebill"] = conversion.rebills
    return {"key": submission.key, "conversion": conversion.key, "options": options}


def _request(submission, part):
    lines = [pick(line, asked and text(asked)) for line, asked in part.picks.items()]
    numbering = {"part": part.number, "totalParts": submission.total_parts}
    return _terms(submission) | numbering | {"records": part.records, "lines": lines}


async def _send(world, submission, given):
    books, request = world.books, _request(submission, given)
    part = given.within([record for record in given.touched if record.status == "CONFIRMED"])
    is_inline = world.staging_limit is None or len(part.touched) <= world.staging_limit
    joined = [claim for batch in submission.batches.values() for claim in batch.claims]
    claims = selecting.new_claims(books, part, joined) if is_inline else []
    is_last = len(submission.parts) + 1 == submission.total_parts

    payload = await world.api.try_submit(**request)
    if is_last and not part.touched and not submission.batches:
        assert set(codes(payload.errors)) == {"CRITERIA_NOT_MET"}
        return
    if not world.plan.excludes_errors and any(claim.status == "SKIPPED" for claim in claims):
        assert payload.errors[0].code == "LINES_UNAVAILABLE"
        return
    receipt = payload.receipt
    assert (receipt.stagingInBackground, receipt.recordsSubmitted) == (not is_inline, len(part.touched))
    assert len(receipt.rejectedRecords) == len(given.touched) - len(part.touched)
    if is_inline:
        assert receipt.totalQuantity == sum(claim.reserved for claim in claims)
        selecting.lower(part, joined)

    submission.parts.append(part)
    world.accepted.append(request)
    for branch in sorted({record.branch for record in part.touched}):
        if branch not in submission.batches:
            submission.batches[branch] = Batch(submission, branch)
            books.batches.append(submission.batches[branch])
        batch = submission.batches[branch]
        batch.claims += [claim for claim in claims if claim.record.branch == branch]
        if not is_inline:
            batch.unstaged.append(part.within([r for r in part.touched if r.branch == branch]))
    ids = {shown.branch: shown.id for shown in receipt.batches}
    assert ids.keys() == submission.batches.keys()
    for branch, batch in submission.batches.items():
        batch.id = ids[branch]
        if is_last:
            selecting.hand_over(books, batch)


async def submit_again(world, random):
    if world.accepted:
        assert (await world.api.try_submit(**random.choice(world.accepted))).receipt.replayed


async def select_all(world, random):
    """Each is more urgent than all before it, so that it is staged before anything else moves."""
    books, submission = world.books, _begin(world, random, may_credit=False)
    branch = random.choice(world.plan.branches)
    sources = [each for each in books.of_kind(submission.conversion.source_kind) if not books.waits(each)]
    sources = [each for each in sources if not books.is_unsigned(each)]
    matching = Part(1, [each for each in sources if (each.branch, each.status) == (branch, "CONFIRMED")], {})
    claims = [claim for claim in selecting.new_claims(books, matching, []) if claim.reserved]
    opened = await world.api.submit(
        **_terms(submission), allMatching={"branch": branch}, priority=world.priorities.pop()
    )
    while (await world.api.batch(opened)).status == "DRAFT":
        assert await world.site.turn() == opened.id
    batch = Batch(submission, branch, claims, id=opened.id)
    books.batches.append(batch)
    selecting.hand_over(books, batch)
    batch.finish_if_done()


async def change_staging_limit(world, random):
    await world.limit_staging(random.choice(world.plan.staging_limits))
