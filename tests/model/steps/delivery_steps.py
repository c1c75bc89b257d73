"""Steps that confirm, drop and restore, each taken through the API and in the model."""

import math
from typing import NamedTuple

from tests.deliveries.confirming import shipped, try_send
from tests.model import confirming, dropping
from tests.model.batches import Submission
from tests.model.comparison import compare
from tests.model.documents import (
    CREDIT,
    DELIVER_ORDER,
    INVOICE_NOTE,
    LOST,
    NOTE,
    ORDER,
    REDELIVER,
    REFUSED,
    Document,
    Way,
)
from tests.model.steps.choices import mostly, some_quantity, text
from tests.model.steps.submit_steps import open_sources
from tests.support.builders import codes, pick

_CONSUMERS = {ORDER: DELIVER_ORDER.key, NOTE: INVOICE_NOTE.key}


class Told(NamedTuple):
    record: Document
    reference: str
    asked: dict | None  # by line number
    way: Way | None


def _how(way):
    return way and {"undoStock": way.undoes_stock, "backToSource": way.goes_back}


def _some_way(random, record):
    return random.choice([LOST, REFUSED, REDELIVER, REDELIVER] if record.made_by else [LOST] * 9 + [REFUSED])


def _some_confirmation(world, random, conversion):
    """Often one that was sent before, and now and then with other quantities."""
    earlier = [told for own, told in world.told if own is conversion]
    told = random.choice(earlier[-8:]) if earlier and random.random() < 0.4 else None
    if told and random.random() < 0.8:
        return told
    record = told.record if told else random.choice(open_sources(world, conversion))
    asked = {
        line.number: random.choice([0, *[some_quantity(random, most=math.ceil(line.quantity / 2))] * 3])
        for line in record.lines
    }
    way = _some_way(random, record) if random.random() < (0.6 if record.made_by else 0.2) else None
    reference = told.reference if told else f"REF-{next(world.serials)}"
    return Told(record, reference, asked if random.random() < 0.8 else None, way)


async def confirm(world, random):
    books = world.books
    if not all(each.id for each in books.of_kind(NOTE)):
        await compare(world.api, books)  # which gives them their ids
    allowed = [x for x in world.plan.conversions if x.target_kind != CREDIT and open_sources(world, x)]
    if not allowed:
        return
    conversion = random.choice(allowed)
    file = [_some_confirmation(world, random, conversion) for _ in range(random.randint(1, 3))]
    world.told += [(conversion, told) for told in file]
    given = [
        shipped(x.reference, x.record.number, lines={n: text(own) for n, own in (x.asked or {}).items()})
        | {"dropRest": _how(x.way)}
        for x in file
    ]
    payload = await try_send(world.api, *given, conversion=conversion.key)

    submission = Submission(f"key-{next(world.serials)}", conversion, consolidates=False)
    fates = [confirming.submit(books, submission, *told) for told in file]
    for told in (told for told, fate in zip(file, fates, strict=True) if not fate):
        if not (accepted := books.confirmations[told.record, conversion.key, told.reference]).batch:
            confirming.complete(books, accepted, None)
    receipt = payload.receipt
    faults = receipt.rejectedRecords + receipt.ignoredConfirmations if receipt else payload.errors
    by_position = {int(each.path[each.path.index("confirmations") + 1]): each.code for each in faults}
    assert by_position == {position: fate for position, fate in enumerate(fates) if fate}
    for place, shown in zip(sorted(submission.batches), receipt.batches if receipt else [], strict=True):
        submission.batches[place].id = shown.id


async def drop(world, random):
    books, kind = world.books, random.choice([ORDER, NOTE, NOTE])
    lines = [line for each in world.known(kind) if each.status != "VOID" for line in each.lines]
    if line := mostly(random, lines, books.available):
        way, available = _some_way(random, line.document), books.available(line)
        quantity = random.choice([None, some_quantity(random, most=2)])
        if way.undoes_stock and kind == ORDER:
            refusal = "INVALID_INPUT"
        elif not available:
            refusal = "HELD_BY_ANOTHER_BATCH" if books.pending(line) else "NOTHING_PENDING"
        else:
            refusal = (quantity or 0) > available and "EXCEEDS_AVAILABLE"
        asked = {"lines": [pick(line, quantity and text(quantity))], "how": _how(way)}
        payload = await world.api.call("dropLines", conversion=_CONSUMERS[kind], **asked)
        assert codes(payload.errors) == ([refusal] if refusal else [])
        if not refusal:
            dropping.drop(books, line.document, {line: quantity or available}, way)


async def restore(world, random):
    books = world.books
    if standing := [each for each in books.drops if books.exists(each.line) and each.line.id]:
        record = random.choice(standing).line.document
        drops = [each for each in standing if each.line.document is record]
        refusal = dropping.why_not_restore(books, drops)
        named = {"conversion": _CONSUMERS[record.kind], "lineIds": [line.id for line in record.lines]}
        assert codes((await world.api.call("restoreLines", **named)).errors) == ([refusal] if refusal else [])
        if not refusal:
            dropping.restore(books, drops)
