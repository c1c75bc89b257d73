"""Steps that change orders, each taken through the API and in the model."""

from dataclasses import replace
from fractions import Fraction

from tests.model import dropping
from tests.model.documents import ACCOUNTS, BRANCHES, FIELD, ITEMS, ORDER, Document, Line
from tests.model.steps.choices import some_quantity, text
from tests.support import builders
from tests.support.builders import codes


def _some_price(random):
    return Fraction(random.randint(-2_000, 20_000), random.choice([200, 2_000, 1_000_000]))


def _new_line(order, random):
    number = max((line.number for line in order.lines), default=0) + 1
    discount, tax = random.choice([0, 0, Fraction("12.5"), 33]), random.choice([0, Fraction("5.5"), 20])
    item, stocked = random.choice(ITEMS), random.random() < 0.8
    return Line(order, number, item, some_quantity(random), _some_price(random), discount, tax, stocked)


def _line_input(line):
    return builders.line(
        *(text(line.quantity), line.item, text(line.price)),
        number=line.number,
        discountPercent=text(line.discount),
        taxPercent=text(line.tax),
        stocked=line.stocked,
        convertedElsewhere=[{"pendingQuantityField": FIELD, "quantity": text(line.elsewhere)}],
    )


async def _save(world, order, lines, *, is_locked=False):
    """Returns whether it was saved."""
    header = {name: getattr(order, name) for name in ("branch", "date", "currency", "account", "status")}
    header |= {"accountName": order.buyer, "accountEmail": order.email}
    document = builders.order(order.number, *map(_line_input, lines), **header)
    payload = await world.api.call(
        "saveDocuments", "documents { id lines { nodes { id } } }", documents=[document]
    )
    assert codes(payload.errors) == ["DOCUMENT_LOCKED"] * is_locked
    for saved in payload.documents:
        order.is_edited = bool(order.id)
        order.id = order.id or saved.id
        for line, saved_line in zip(lines, saved.lines.nodes, strict=True):
            line.id = line.id or saved_line.id
    return not is_locked


def _some_order(world, random):
    """Often one that waits to be staged or retried, since nothing locks it against the edit."""
    orders, batches = world.books.of_kind(ORDER), world.books.batches
    waiting = {record for batch in batches for part in batch.unstaged for record in part.touched}
    waiting |= {claim.record for batch in batches for claim in batch.having("FAILED")}
    free = [order for order in orders if order in waiting and not world.books.is_committed(order.lines)]
    return random.choice(free if free and random.random() < 0.7 else orders)


def _some_buyer(world, random):
    name = random.choice(world.plan.buyers)
    return {
        "buyer": name,
        "email": random.choice([None, f"{name}-{next(world.serials)}@order.example"]),
    }


async def save_order(world, random):
    number, date = f"SO-{next(world.serials)}", f"2026-03-0{random.randint(1, 3)}"
    currency, account = random.choice(world.plan.currencies), random.choice(ACCOUNTS)
    order = Document(ORDER, number, random.choice(world.plan.branches), date, currency, account)
    vars(order).update(_some_buyer(world, random))
    for _ in range(random.randint(1, 3)):
        order.lines.append(_new_line(order, random))
    await _save(world, order, order.lines)
    world.books.documents.append(order)


async def _edit_header(world, order, **changes):
    is_locked = world.books.is_committed(order.lines)
    if await _save(world, replace(order, **changes), order.lines, is_locked=is_locked):
        vars(order).update(changes, is_edited=True)


async def change_account(world, random):
    order = _some_order(world, random)
    await _edit_header(world, order, account=random.choice([a for a in ACCOUNTS if a != order.account]))


async def change_buyer(world, random):
    """Mostly of an order that has been invoiced, which locks neither the name nor the address."""
    orders = world.books.of_kind(ORDER)
    order = random.choice([each for each in orders if world.books.targets(each)] or orders)
    vars(order).update(_some_buyer(world, random))
    await _save(world, order, order.lines)


async def move_order(world, random):
    order = _some_order(world, random)
    await _edit_header(world, order, branch=random.choice([b for b in BRANCHES if b != order.branch]))


async def edit_line(world, random):
    books, order = world.books, random.choice(world.books.of_kind(ORDER))
    line = random.choice(order.lines)
    edited = replace(line)
    match random.choice(["quantity", "quantity", "price", "item", "elsewhere"]):
        case "quantity":
            edited.quantity = max(some_quantity(random), line.elsewhere)
        case "price":
            edited.price = _some_price(random)
        case "item":
            edited.item = random.choice(ITEMS)
        case "elsewhere":
            edited.elsewhere = random.choice([0, min(1, line.quantity), line.quantity])
    is_locked = edited.quantity < books.converted(line) + edited.elsewhere or (
        edited.item != line.item and bool(books.is_committed([line]) or books.dropped(line))
    )
    if await _save(world, order, [edited if x is line else x for x in order.lines], is_locked=is_locked):
        lowered_by = max(line.quantity - edited.quantity, 0)
        vars(line).update(vars(edited))
        dropping.give_way(books, line, max(lowered_by, -books.pending(line)))


async def add_or_remove_line(world, random):
    order = _some_order(world, random)
    line = random.choice(order.lines)
    if len(order.lines) == 1:
        lines, is_locked = [line, _new_line(order, random)], False
    else:
        lines, is_locked = [x for x in order.lines if x is not line], world.books.is_converted([line])
    if await _save(world, order, lines, is_locked=is_locked):
        order.lines = lines


async def hold_or_release(world, random):
    """A save sets the hold. A release lifts that and a void's, which may be on a made document."""
    if on_hold := [document for document in world.books.documents if document.status == "ON_HOLD"]:
        document = random.choice(on_hold)
        await world.api.do("holdDocuments", documentIds=[document.id], onHold=False)
        document.status = "CONFIRMED"
    else:
        order = random.choice(world.books.of_kind(ORDER))
        order.status = "ON_HOLD"
        await _save(world, order, order.lines)


async def delete_order(world, random):
    order = _some_order(world, random)
    is_locked = world.books.is_converted(order.lines)
    payload = await world.api.call("deleteDocument", documentId=order.id)
    assert codes(payload.errors) == ["DOCUMENT_LOCKED"] * is_locked
    if not is_locked:
        world.books.documents.remove(order)
    await save_order(world, random)
