"""Steps that change orders and stock, each taken through the API and in the model."""

from copy import copy
from decimal import Decimal
from fractions import Fraction

from tests.model.books import MINOR_UNITS, Line, Order
from tests.model.comparison import BRANCHES, ITEMS
from tests.support import builders
from tests.support.builders import codes


def text(number):
    return f"{Decimal(number.numerator) / number.denominator:f}"


def some_quantity(random, most=8):
    return Fraction(random.randint(1, most * 8), 8) if random.random() < 0.3 else random.randint(1, most)


def _some_price(random):
    return Fraction(random.randint(-2_000, 20_000), random.choice([200, 2_000, 1_000_000]))


def _new_line(order, random):
    number = max((line.number for line in order.lines), default=0) + 1
    discount, tax = random.choice([0, 0, Fraction("12.5"), 33]), random.choice([0, Fraction("5.5"), 20])
    item, stocked = random.choice(ITEMS), random.random() < 0.8
    return Line(order, number, item, some_quantity(random), _some_price(random), discount, tax, stocked)


def _line_input(line):
    elsewhere = {"pendingQuantityField": "pendingInvoiceQuantity", "quantity": text(line.elsewhere)}
    return builders.line(
        *(text(line.quantity), line.item, text(line.price)),
        number=line.number,
        discountPercent=text(line.discount),
        taxPercent=text(line.tax),
        stocked=line.stocked,
        convertedElsewhere=[elsewhere],
    )


async def _save(world, order, lines, *, is_locked=False):
    """Returns whether it was saved."""
    header = {name: getattr(order, name) for name in ("branch", "date", "currency", "status")}
    document = builders.order(order.number, *map(_line_input, lines), **header)
    payload = await world.api.call(
        "saveDocuments", "documents { id lines { nodes { id } } }", documents=[document]
    )
    assert codes(payload.errors) == ["DOCUMENT_LOCKED"] * is_locked
    for saved in payload.documents:
        order.id = order.id or saved.id
        for line, saved_line in zip(lines, saved.lines.nodes, strict=True):
            line.id = line.id or saved_line.id
    return not is_locked


async def save_order(world, random):
    date, currency = f"2026-03-0{random.randint(1, 3)}", random.choice(list(MINOR_UNITS))
    order = Order(f"SO-{next(world.serials)}", random.choice(BRANCHES), date, currency)
    for _ in range(random.randint(1, 3)):
        order.lines.append(_new_line(order, random))
    await _save(world, order, order.lines)
    world.books.orders.append(order)


async def edit_line(world, random):
    books, order = world.books, random.choice(world.books.orders)
    line = random.choice(order.lines)
    edited = copy(line)
    match random.choice(["quantity", "quantity", "price", "item", "elsewhere"]):
        case "quantity":
            edited.quantity = max(some_quantity(random), line.elsewhere)
        case "price":
            edited.price = _some_price(random)
        case "item":
            edited.item = random.choice(ITEMS)
        case "elsewhere":
            edited.elsewhere = random.choice([0, min(1, line.quantity), line.quantity])
    is_committed = books.held(line) or books.converted(line) or line.elsewhere
    is_locked = edited.quantity < books.converted(line) + edited.elsewhere or (
        edited.item != line.item and bool(is_committed)
    )
    if await _save(world, order, [edited if x is line else x for x in order.lines], is_locked=is_locked):
        vars(line).update(vars(edited))


async def add_or_remove_line(world, random):
    order = random.choice(world.books.orders)
    line = random.choice(order.lines)
    if len(order.lines) == 1:
        lines, is_locked = [line, _new_line(order, random)], False
    else:
        lines, is_locked = [x for x in order.lines if x is not line], _is_converted(world, [line])
    if await _save(world, order, lines, is_locked=is_locked):
        order.lines = lines


async def hold_or_confirm(world, random):
    on_hold = [order for order in world.books.orders if order.status == "ON_HOLD"]
    order = random.choice(on_hold or world.books.orders)
    order.status = "CONFIRMED" if on_hold else "ON_HOLD"
    if on_hold:
        await world.api.do("holdDocuments", documentIds=[order.id], onHold=False)
    await _save(world, order, order.lines)


async def delete_order(world, random):
    order = random.choice(world.books.orders)
    is_locked = _is_converted(world, order.lines)
    payload = await world.api.call("deleteDocument", documentId=order.id)
    assert codes(payload.errors) == ["DOCUMENT_LOCKED"] * is_locked
    if not is_locked:
        world.books.orders.remove(order)
    await save_order(world, random)


async def count_stock(world, random):
    branch = random.choice(BRANCHES)
    levels = {item: some_quantity(random, most=15) for item in random.sample(ITEMS, 2)}
    await world.api.stock(branch=branch, **{item: text(on_hand) for item, on_hand in levels.items()})
    for item, on_hand in levels.items():
        world.books.stock[branch, item] = on_hand


async def void_invoice(world, random):
    if shown := world.shown.invoices.nodes:
        chosen, holds_source = random.choice(shown), random.random() < 0.2
        await world.api.do("voidDocuments", documentIds=[chosen.id], holdSources=holds_source)
        (invoice,) = (each for each in world.books.invoices if each.number == chosen.number)
        if holds_source and not invoice.is_void:
            invoice.order.status = "ON_HOLD"
        world.books.void(invoice)


def _is_converted(world, lines):
    return any(world.books.converted(line) or line.elsewhere for line in lines)
