"""A preview equals its run, in counts, money and rejections."""

from collections import Counter
from random import Random

import pytest

from domain.basics import limits
from domain.batches.preview import preview as previewing
from domain.conversions.actions import registry
from domain.conversions.actions.api import Result
from domain.conversions.actions.invoice import Invoice
from tests.documents.steps import BILLING, DELIVERING, void
from tests.invoicing.steps import CREDITING
from tests.laws.random_orders import set_up_parties, some_order, some_terms
from tests.laws.showing import added_by_key
from tests.support.builders import BRANCH, INVOICING, SCHEDULED_INVOICING, ids, line, order, pick
from tests.support.client import DOCUMENT

SEEDS = range(1)  # raise it for a longer search
ORDERS = 24
BRANCHES, ITEMS = (BRANCH, "SOUTH"), ("TEA", "RICE", "OIL")

_TOTALS = "records lines documents quantity value { currency amount } total { currency amount }"
_PREVIEW = f"""{_TOTALS} inStock {{ {_TOTALS} }}
    shortOfStock {{ lineId }} rejectedRecords {{ code message documentId lineId }}"""
_RUN = f"""resultDocuments(first: 500) {{ nodes {{ {DOCUMENT} currency netAmount totalAmount }} }}
    lines(first: 1000) {{ nodes {{ status reason validationMessage errorMessage processedQuantity
        sourceDocument {{ id }} sourceLine {{ id stocked unitPrice amount }} }} }}"""


class Moody(Invoice):
    """What it makes depends on the stock, on each record, and on where its chunk begins."""

    def convert(self, work):
        if any(record.attributes.get("raises") for record in work.records):
            raise ValueError("a faulty record")
        result = Result()
        invoiced = super().convert(work)
        result.verdicts |= invoiced.verdicts
        for position, target in enumerate(invoiced.documents):
            first, *rest = target.lines
            if position == 0:
                result.make([first])
            elif position == 1:
                result.refuse(first[0], "Not this one.")
            else:
                rest = [(each, quantity // 1 or quantity) for each, quantity in target.lines]
            result.make(rest)
        return result


@pytest.fixture(autouse=True)
def many_borders(monkeypatch):
    monkeypatch.setattr(previewing, "_SLICE_LINES", 7)
    monkeypatch.setattr(limits, "LINES_IN_DOCUMENT", 12)
    monkeypatch.setitem(registry.installed(), "moody", Moody())


def awkward_orders(random):
    """Few accounts, several buyers on each, and some orders that cannot be invoiced."""
    accounts = [some_terms(random, n) for n in range(3)]
    given = [some_order(random, f"SO-{n}", random.choice(accounts)) for n in range(ORDERS)]
    for each in given:
        each["date"], each["branch"] = f"2026-03-0{random.randint(1, 5)}", random.choices(BRANCHES, [3, 1])[0]
        each["attributes"] = {"raises": random.random() < 0.1}
        if random.random() < 0.4 and "taxCategory" not in each and "statedTotal" not in each:
            each["accountName"] = random.choice(["Ann Lee", "Bob"])
        for own in each["lines"]:
            own["item"] = random.choice(ITEMS)
    owed = [line(1, price=1), line(1, "OFF", -900_000)]
    given.append(order("OWED", *owed, **accounts[0]))
    given.append(order("NO-VAT-ID", taxCategory="REVERSE_CHARGE", accountName="Bob", **accounts[1]))
    return given


def some_parts(random, documents):
    lines = [each for document in documents for each in document.lines.nodes if random.random() < 0.6]
    return [pick(each, random.choice([None, each.quantity // 2 or None, 1])) for each in lines]


async def set_stock(api, level):
    for branch in BRANCHES:
        await api.stock(branch=branch, OFF=0, **{item: level() for item in ITEMS})


async def run(api, selection):
    """Its batch lines, and the documents that it made."""
    payload = await api.try_submit(**selection)
    assert payload.errors == []
    await api.site.work()
    batches = [await api.call("batch", _RUN, id=batch.id) for batch in payload.receipt.batches]
    lines = [each for batch in batches for each in batch.lines.nodes]
    return lines, [each for batch in batches for each in batch.resultDocuments.nodes]


def check_totals(shown, lines, made):
    done = [each for each in lines if each.status == "SUCCEEDED"]
    assert (shown.records, shown.lines, shown.documents, shown.quantity) == (
        len({each.sourceDocument.id for each in done}),
        len(done),
        len(made),
        sum(each.processedQuantity for each in done),
    )
    for sums, name in ((shown.value, "netAmount"), (shown.total, "totalAmount")):
        assert added_by_key((each.currency, each.amount) for each in sums) == added_by_key(
            (each.currency, each[name]) for each in made
        )


def check_rejections(shown, lines):
    converted = {each.sourceDocument.id for each in lines if each.status == "SUCCEEDED"}
    failed = {}
    for each in (each for each in lines if each.status == "FAILED"):
        place = each.sourceDocument.id, each.sourceLine.id if each.sourceDocument.id in converted else None
        failed.setdefault(place, set()).add((each.reason, each.validationMessage or each.errorMessage))
    assert Counter((each.documentId, each.lineId) for each in shown.rejectedRecords) == Counter(list(failed))
    for each in shown.rejectedRecords:
        told = failed[each.documentId, each.lineId]
        assert (each.code, each.message) in told or {each.code} == {code for code, _ in told} == {
            "UNEXPECTED_ERROR"
        }


async def check_invoicing(api, random, **selection):
    """One preview against two runs: with today's stock and, once that is voided, with plenty."""
    await set_stock(api, lambda: random.randint(0, 40))
    shown = await api.call("previewConversion", _PREVIEW, selection={"conversion": INVOICING} | selection)

    today, made = await run(api, selection)
    check_totals(shown.inStock, today, made)
    assert not made or (await void(api, *made)).errors == []

    await set_stock(api, lambda: 1_000_000)
    lines, made = await run(api, selection)
    check_totals(shown, lines, made)
    check_rejections(shown, lines)
    return shown, today, lines, made


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("action", "consolidate", "in_bulk"),
    [
        ("invoice", False, True),
        ("invoice", False, False),
        ("invoice", True, True),
        ("moody", False, True),
        ("moody", True, True),
    ],
)
async def test_a_preview_equals_its_run(api, action, consolidate, in_bulk, seed):
    random = Random(f"{seed} {action} {consolidate} {in_bulk}")
    given = awkward_orders(random)
    await set_up_parties(api, given)
    saved, invoices, seen = await api.save(*given), [], Counter()
    await api.define(
        actionName=action, bulkExecution=in_bulk, chunkSize=random.randint(6, 11), maxLineAttempts=1
    )

    for selection in ({"lines": some_parts(random, saved)}, {"allMatching": {}}):
        shown, today, lines, made = await check_invoicing(
            api, random, **selection, options={"consolidate": consolidate}
        )
        got = {each.sourceLine.id: each.processedQuantity for each in today}
        goods = [each for each in lines if each.sourceLine.stocked and not is_discount(each.sourceLine)]
        short = [each.sourceLine.id for each in goods if got[each.sourceLine.id] < each.processedQuantity]
        assert sorted(each.lineId for each in shown.shortOfStock) == sorted(short)
        invoices += made
        seen.update(short=len(short), rejected=len(shown.rejectedRecords), made=shown.inStock.documents)
    assert all(seen.values()), seen

    for selection in ({"lines": some_parts(random, invoices)}, {"documentIds": ids(invoices)}):
        await api.define(CREDITING, excludeErrors=True, chunkSize=random.randint(3, 9))
        selection |= {"conversion": CREDITING, "options": {"rebill": random.random() < 0.5}}
        shown = await api.call("previewConversion", _PREVIEW, selection=selection)
        lines, made = await run(api, selection)
        assert made
        for totals in (shown, shown.inStock):
            check_totals(totals, lines, made)
        check_rejections(shown, lines)


def is_discount(source_line):
    return (source_line.amount or 0) < 0 or (source_line.unitPrice or 0) < 0


async def test_chunks_share_the_room_that_another_route_has_left(api):
    """Two delivery notes of one order, of which a part has been invoiced directly."""
    (source,) = await api.stocked(order("SO-1", line(10)))
    await api.convert(lines=[pick(source.lines.nodes[0], 3)])
    for key in (INVOICING, SCHEDULED_INVOICING):
        await api.define(key, active=False, chunkSize=1)
    for key, source_kind, target_kind, field in (
        (DELIVERING, "SalesOrder", "DeliveryNote", "pendingDeliveryQuantity"),
        (BILLING, "DeliveryNote", "Invoice", "pendingInvoiceQuantity"),
    ):
        kinds = {"sourceKind": source_kind, "targetKind": target_kind}
        await api.define(
            key, pendingQuantityField=field, actionName="copy", checksStock=False, chunkSize=1, **kinds
        )
    for _ in range(2):
        await api.convert(conversion=DELIVERING, lines=[pick(source.lines.nodes[0], 5)])
    selection = {"conversion": BILLING, "allMatching": {}}

    shown = await api.call("previewConversion", _PREVIEW, selection=selection)

    check_totals(shown, *await run(api, selection))
    assert shown.quantity == 7
