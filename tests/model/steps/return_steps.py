"""Steps that follow an order past its invoice, each taken through the API and in the model."""

from fractions import Fraction

from tests.model import crediting, money
from tests.model.comparison import compare
from tests.model.documents import (
    CREDIT,
    CREDIT_INVOICE,
    CREDIT_RETURN,
    INVOICE,
    INVOICE_ORDER,
    NOTE,
    ORDER,
    REBILL,
    RESTOCK_RETURN,
    RETURN,
    Document,
    Line,
)
from tests.model.steps import batch_steps, submit_steps
from tests.model.steps.choices import mostly, text
from tests.support import builders
from tests.support.builders import codes


async def _convert(world, random, conversion, records):
    await submit_steps.submit_whole(world, conversion, records)
    await batch_steps.work(world, random)


async def invoice_most(world, random):
    await submit_steps.submit_instalment(world, random)
    await _convert(world, random, INVOICE_ORDER, world.known(ORDER)[1:])
    await compare(world.api, world.books)


def _some_original(world, random):
    """Mostly an invoice with something left, or its order. Otherwise the return may have to wait."""
    invoice = mostly(random, world.known(INVOICE), lambda each: _left(world.books, each))
    if invoice is None or random.random() < 0.15:
        return random.choice(world.known(ORDER) + world.known(NOTE))
    return random.choice([invoice, invoice.lines[0].source.document]) if invoice.status != "VOID" else invoice


def _left(books, invoice):
    return invoice.status != "VOID" and sum(sum(each.values()) for each in crediting.left(books, invoice))


def _goods(books, random, given):
    sold = random.choice(books.invoice_lines(given.original) or given.original.lines)
    quantity = random.choice([books.pending(sold) or 1, Fraction(random.randint(1, 8), 8)])
    price = money.to_nearest(abs(sold.price) * random.choice([1, 1, 1, Fraction(1, 2), 2]), 1_000_000)
    return Line(given, 1, sold.item, quantity, price, 0, sold.tax, stocked=True)


def _money(books, random, given):
    invoices = {line.document for line in books.invoice_lines(given.original)}
    left = sum(_left(books, each) for each in invoices) or 10
    amount = money.rounded(left * Fraction(random.choice([5, 10, 25, 33, 60, 100, 110]), 100), given.currency)
    rate = random.choice([None, None, random.choice(given.original.lines).tax])
    return Line(given, 2, "REFUND", 1, amount, 0, rate, stocked=False)


async def save_return(world, random):
    named = _some_original(world, random)
    given = Document(RETURN, f"SR-{next(world.serials)}", named.branch, "2026-03-04", named.currency, None)
    given.original, given.prices_include_tax = named, random.random() < 0.5
    makers = random.choice([[_goods], [_money], [_money], [_goods, _money]])
    given.lines = [make(world.books, random, given) for make in makers]
    lines = [
        builders.line(text(x.quantity), x.item, text(x.price), number=x.number, stocked=x.stocked)
        | {"taxPercent": None if x.tax is None else text(x.tax)}
        for x in given.lines
    ]
    header = {name: getattr(given, name) for name in ("kind", "branch", "date", "currency")}
    header |= {"originalNumber": named.number, "pricesIncludeTax": given.prices_include_tax}
    (saved,) = await world.api.save(builders.order(given.number, *lines, **header))
    given.id = saved.id
    for line, saved_line in zip(given.lines, saved.lines.nodes, strict=True):
        line.id = saved_line.id
    world.books.documents.append(given)
    return given


async def credit_a_return(world, random):
    given = await save_return(world, random)
    await _convert(world, random, random.choice([CREDIT_RETURN, RESTOCK_RETURN]), [given])


async def correct_invoice(world, random):
    """Mostly one that money was given back on. Its source may be billed again at once."""
    books = world.books
    open_ones = [x for x in world.known(INVOICE) if x.status != "VOID" and any(map(books.available, x.lines))]
    if candidates := [each for each in open_ones if crediting.has_returns(books, each)] or open_ones:
        invoice = random.choice(candidates)
        await _convert(world, random, random.choice([REBILL, REBILL, CREDIT_INVOICE]), [invoice])
        if random.random() < 0.5:
            await _convert(world, random, invoice.made_by, [invoice.lines[0].source.document])


async def rebill(world, random):
    if credit := mostly(random, world.known(CREDIT), lambda x: x.status != "VOID" and not x.is_from_return):
        refusal = "INVALID_INPUT" if credit.is_from_return else credit.status == "VOID" and "DOCUMENT_LOCKED"
        payload = await world.api.call("rebillCreditNotes", documentIds=[credit.id])
        assert codes(payload.errors) == ([refusal] if refusal else [])
        if not refusal:
            world.books.rebill(credit)
