"""Parts add up, a whole conversion changes no amount, and what is shown is what is billed.

`Trade` compares the preview, the API and the exports at every conversion.
"""

from fractions import Fraction
from random import Random

import pytest

from tests.books.steps import table
from tests.documents.steps import BILLING, DELIVERING, elsewhere
from tests.invoicing.steps import CREDITING
from tests.laws import exact
from tests.laws.random_orders import set_up_parties, some_order, some_terms
from tests.laws.showing import added_by_key, check_printed_alike
from tests.laws.trade import Trade, define_chain_beside_invoicing
from tests.model.documents import CREDIT, INVOICE, ORDER
from tests.model.money import MINOR_UNITS
from tests.model.steps.choices import text
from tests.support.builders import INVOICING, pick

SEEDS = range(1)  # raise it for a longer search
ORDERS = 30
FIGURES = "netAmount", "taxAmount", "totalAmount", "roundingAmount"


def figures(document):
    """An order's are those that it has once its rates and categories are resolved."""
    if document.kind == ORDER:
        return exact.figures(document.given)
    return {name: Fraction(document[name]) for name in FIGURES}


def story(*documents):
    return "\n".join(str({**each, "sources": [o.number for o in each.sources]}) for each in documents)


def kept_figures(source, *, is_merged):
    if is_merged:
        return ["totalAmount" if source.pricesIncludeTax else "netAmount"]
    is_stated = source.statedTotal is not None or any(tax.amount is not None for tax in source.taxes)
    return FIGURES if source.pricesIncludeTax or is_stated or source.kind == INVOICE else ["netAmount"]


def added(documents, names):
    return {name: sum(figures(each)[name] for each in documents) for name in names}


def with_all_that_share_a_target(trade, source):
    sources = [source]
    for each in sources:
        sources += {o.id: o for t in trade.targets_of(each) for o in t.sources if o not in sources}.values()
    return sources


def check_parts_add_up(trade):
    """A rest that would be below zero is never converted, so a few sources cannot be checked."""
    pending, done = trade.pending(), []
    candidates = [each for each in trade.standing if trade.targets_of(each)]
    for source in candidates:
        sources = with_all_that_share_a_target(trade, source)
        standing = [each for each in sources if each in trade.standing]  # a void one was wholly rebilled
        if any(pending[line.id] for each in standing for line in each.lines.nodes):
            continue
        targets = list({t.id: t for each in sources for t in trade.targets_of(each)}.values())
        rebilled = [credit for each in targets for credit in trade.targets_of(each) if credit.rebills]
        theirs = [each.theirs for each in sources if "theirs" in each]
        names = kept_figures(source, is_merged=len(sources) > 1)
        assert added(targets + theirs, names) == added(standing + rebilled, names), story(
            *sources, *targets, *rebilled
        )
        done.append(source)
    assert len(done) > 0.8 * len(candidates)


def details(document):
    adjustments = [each for each in document.adjustments if each.amount]
    taxes = [row for row in document.taxByRate if row.netAmount or row.taxAmount]
    return taxes, adjustments, [line.netAmount for line in document.lines.nodes]


def check_whole_conversions_change_nothing(trade):
    wholes = [each for each in trade.standing if each.get("is_whole")]
    for target in wholes:
        (source,) = target.sources
        assert figures(target) == figures(source), story(source, target)
        assert source.kind == ORDER or details(target) == details(source), story(source, target)
    assert wholes


def check_each_document_is_sound(trade):
    for each in (each for each in trade.standing if each.sources):
        adjusted = sum(a.netAmount if a.type == "CHARGE" else -a.netAmount for a in each.adjustments)
        assert each.netAmount == sum(line.netAmount for line in each.lines.nodes) + adjusted
        assert each.totalAmount == each.netAmount + each.taxAmount
        payable = each.totalAmount + each.roundingAmount
        assert each.paidAmount == payable if each.prepaid else each.paidAmount >= 0
        if each.kind in (INVOICE, CREDIT):
            assert each.dueAmount == payable - each.paidAmount
        if each.kind == INVOICE:
            assert sum(credit.totalAmount for credit in trade.targets_of(each)) <= each.totalAmount
        assert each.taxAmount == sum(row.taxAmount for row in each.taxByRate)
        assert all(adjustment.amount >= 0 for adjustment in each.adjustments), story(each)
        for row in () if each.taxes else each.taxByRate:  # a part may carry the roundings of the others
            drift = row.taxAmount - row.netAmount * int(Fraction(row.percent) * 10) / 1000
            assert abs(drift) * MINOR_UNITS[each.currency] <= 3, story(each)


def check_payments_are_stated_once(trade):
    """And all of one is stated, unless the last part that could have taken more is covered."""
    pending = trade.pending()
    for source in (each for each in trade.standing if trade.targets_of(each) and not each.prepaid):
        targets = trade.targets_of(source)
        rebilled = [credit for each in targets for credit in trade.targets_of(each) if credit.rebills]
        unstated = (
            source.paidAmount - sum(t.paidAmount for t in targets) + sum(c.paidAmount for c in rebilled)
        )
        assert unstated >= 0, story(source, *targets, *rebilled)
        if source.kind == INVOICE:
            assert not any(credit.paidAmount for credit in targets if not credit.rebills)
        elif "theirs" not in source and not any(pending[line.id] for line in source.lines.nodes):
            assert not unstated or targets[-1].dueAmount <= 0, story(source, *targets, *rebilled)


async def check_credits_cancel_their_invoices_in_the_books(trade):
    pending, invoice_of = trade.pending(), {}
    for each in (
        each for each in trade.standing if each.kind == INVOICE and each.companyTaxAmount is not None
    ):
        if not any(pending[line.id] for line in each.lines.nodes):
            invoice_of |= dict.fromkeys((own.number for own in (each, *trade.targets_of(each))), each.number)
    dates = [each.date for each in trade.standing if each.sources]
    rows = await table(trade.api, "journal.csv", dateFrom=min(dates), dateTo=max(dates))
    balances = (
        (
            (invoice_of[row.number], row.purpose.replace("PREPAID", "RECEIVABLE"), row["taxCategory"]),
            sign + row[side],
        )
        for row in rows
        if row.number in invoice_of
        for sign, side in (("", "companyDebit"), ("-", "companyCredit"))
    )
    assert invoice_of and added_by_key(balances) == {}


async def trade_until_all_is_credited(trade, conversions, **options):
    for _ in range(3):
        for conversion in conversions:
            await trade.convert_some(conversion, **options)
        await trade.convert_some(CREDITING, rebill=trade.random.random() < 0.7)
        await trade.void_some(ORDERS // 2)
    for conversion in (*conversions, CREDITING):
        await trade.convert_the_rest(conversion)
    check_parts_add_up(trade)
    check_whole_conversions_change_nothing(trade)
    check_each_document_is_sound(trade)
    check_payments_are_stated_once(trade)


async def begin(api, seed, orders_an_account=1, **seller):
    random = Random(seed)
    terms = [some_terms(random, n, **seller) for n in range(ORDERS // orders_an_account)] * orders_an_account
    orders = [some_order(random, f"SO-{n}", each, **seller) for n, each in enumerate(terms)]
    await set_up_parties(api, orders, **seller)
    await api.stock(**dict.fromkeys(["TEA", *exact.ITEM_PERCENTS], 1_000_000))
    return Trade(api, random), orders


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("orders_an_account", [1, 3], ids=["apart", "merged"])
@pytest.mark.parametrize("conversions", [[INVOICING], [DELIVERING, BILLING]], ids=["direct", "chain"])
async def test_the_laws_hold_through_parts_voids_and_credits(api, conversions, orders_an_account, seed):
    trade, orders = await begin(api, f"{seed} {conversions} {orders_an_account}", orders_an_account)
    await define_chain_beside_invoicing(api)
    await trade.save(orders)

    await trade_until_all_is_credited(trade, conversions, consolidate=orders_an_account > 1)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("conversions", [[INVOICING], [DELIVERING, BILLING]], ids=["direct", "chain"])
async def test_the_laws_hold_for_a_vat_sellers_shop_orders_in_other_currencies(api, conversions, seed):
    trade, orders = await begin(api, f"{seed} {conversions}", 2, is_vat_seller=True)
    await define_chain_beside_invoicing(api)
    await trade.save(orders)

    await trade_until_all_is_credited(trade, conversions, consolidate=True)

    await check_credits_cancel_their_invoices_in_the_books(trade)


@pytest.mark.parametrize("seed", SEEDS)
async def test_what_was_converted_elsewhere_counts_as_an_earlier_part(api, seed):
    """A twin of each order has that part invoiced here, which tells what it is worth."""
    trade, orders = await begin(api, seed)
    twins = Trade(api, trade.random)
    saved = await twins.save([each | {"number": f"TWIN-{each['number']}"} for each in orders])
    halves = [pick(line, line.quantity / 2) for each in saved for line in each.lines.nodes[:2]]
    firsts, begun = await twins.convert(INVOICING, halves), []
    for first in firsts:
        (twin,), taken = first.sources, {line.sourceLine.id: line.quantity for line in first.lines.nodes}
        lines = [
            given | {"convertedElsewhere": elsewhere(text(Fraction(taken.get(line.id, 0))))}
            for given, line in zip(twin.given["lines"], twin.lines.nodes, strict=True)
        ]
        begun.append(twin.given | {"number": twin.number.removeprefix("TWIN-"), "lines": lines})
    for order, first in zip(await trade.save(begun), firsts, strict=True):
        order["theirs"] = first

    await trade_until_all_is_credited(trade, [INVOICING])


async def test_the_printed_figures_are_the_billed_ones(api):
    trade, orders = await begin(api, "printed")
    await trade.save(orders)

    invoices = await trade.convert_some(INVOICING) + await trade.convert_the_rest(INVOICING)

    await check_printed_alike(api, invoices)
