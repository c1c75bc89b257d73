"""Recording postings, and what they mean for voiding."""

import asyncio

import pytest

from domain.basics import limits
from tests.documents.steps import void
from tests.invoicing.steps import invoiced
from tests.postings.steps import POSTINGS, post, posting, record, to_post
from tests.support.builders import codes, orders


@pytest.fixture
async def invoices(api):
    return await invoiced(api, *orders(3))


async def test_repeating_a_call_changes_nothing(api, invoices):
    news = posting(invoices[0]), posting(invoices[1], error="No such tax."), posting(invoices[0], "{other}")
    first = await record(api, *news)

    assert await record(api, *news) == first
    assert [(p.system, p.externalId, p.error) for each in first.documents[:2] for p in each.postings] == [
        ("erp", f"X{invoices[0].id}", None),
        ("{other}", f"X{invoices[0].id}", None),
        ("erp", None, "No such tax."),
    ]


async def test_a_success_replaces_an_error_and_nothing_replaces_a_success(api, invoices):
    invoice = invoices[0]
    await post(api, invoice, error="Timed out.")
    (stored,) = (await record(api, posting(invoice, externalId="77"))).documents[0].postings
    assert (stored.externalId, stored.error) == ("77", None)

    for late in ({"error": "Timed out."}, {"inProgress": True}):
        answer = await record(api, posting(invoice, **late))
        assert (codes(answer.ignored), answer.documents[0].postings) == (["SAVE_IGNORED"], [stored])
    (error,) = (await record(api, posting(invoices[1]), posting(invoice, externalId="78"))).errors
    assert (error.code, error.path) == ("DOCUMENT_LOCKED", ["postings", "1", "externalId"])
    assert 'already posted to erp as "77"' in error.message
    assert await to_post(api) == ["INV-000002", "INV-000003"]


async def test_each_faulty_posting_is_named_and_can_be_left_out(api, invoices):
    one, two, three = invoices
    (order, *_) = await api.documents("SalesOrder")
    given = [
        posting(one),
        posting(one),
        posting(two, "ERP "),
        posting(two, " "),
        posting(two, externalId=" "),
        posting(three, externalId="1", error="Both."),
        posting(order),
        {"documentId": "999999999", "system": "erp", "externalId": "1"},
    ]
    expected = [*["INVALID_INPUT"] * 6, "NOT_FOUND"]

    assert codes((await record(api, *given)).errors) == expected
    assert len(await to_post(api)) == 3
    assert codes((await record(api, *given, skipInvalid=True)).rejected) == expected
    assert len(await to_post(api)) == 2
    assert (
        "only in case"
        in (await api.error_of("documents", "totalCount", kind="Invoice", filter={"notPostedTo": "Erp"}))[1]
    )


async def test_postings_and_systems_have_limits(api, invoices):
    many = [posting(invoices[0], f"system-{n}") for n in range(limits.POSTINGS + 1)]
    assert codes((await record(api, *many)).errors) == ["LIMIT_EXCEEDED"]
    assert (await record(api, *many[: limits.POSTING_SYSTEMS])).errors == []
    assert codes((await record(api, many[-1])).errors) == ["LIMIT_EXCEEDED"]


async def test_only_a_document_that_is_not_posted_or_being_posted_can_be_voided(api, site, invoices):
    posted, begun, failed = invoices
    await post(api, posted)
    await post(api, begun, failed, inProgress=True)
    await post(api, failed, error="No such tax.")

    assert [error.message for error in (await void(api, *invoices)).errors] == [
        "INV-000001 cannot be voided: it is posted to erp. Credit it instead.",
        "INV-000002 cannot be voided: it is being posted to erp. Credit it instead.",
    ]
    await api.do("voidBatchDocuments", batchId=(await api.call("batches", "nodes { id }")).nodes[0].id)
    await site.work()
    assert [each.status for each in await api.documents()] == ["CONFIRMED", "CONFIRMED", "VOID"]

    assert codes((await record(api, posting(failed, error="No such tax."))).ignored) == ["SAVE_IGNORED"]
    assert (await record(api, posting(failed))).errors[0].message == "INV-000003 is void. Reverse it in erp."
    assert await to_post(api) == ["INV-000002"]


async def test_of_a_void_and_a_posting_at_once_exactly_one_wins(api):
    for invoice in await invoiced(api, *orders(12)):
        voiding, posting_ = await asyncio.gather(
            void(api, invoice), record(api, posting(invoice, inProgress=True))
        )
        stored = await api.call("document", f"status {POSTINGS}", id=invoice.id)
        assert codes(voiding.errors + posting_.errors) == ["DOCUMENT_LOCKED"]
        assert (stored.status == "VOID") == (not stored.postings) == (not voiding.errors)
