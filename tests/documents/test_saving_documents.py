from decimal import Decimal

from tests.documents.steps import elsewhere, escaped, numbers, offered, refusal, save_codes
from tests.invoicing.steps import set_company
from tests.support.builders import line, order, orders, pick


async def test_a_document_is_identified_by_kind_company_and_number(api):
    first, *others = await api.save(
        order("X-1", line(), line(5)), order("X-1", company="BETA"), order("X-1", kind="PurchaseOrder")
    )
    assert len({document.id for document in (first, *others)}) == 3

    (replaced,) = await api.save(order("X-1", line(7, "RICE"), branch="SOUTH", currency="eur"))

    assert (replaced.id, replaced.branch, replaced.currency) == (first.id, "SOUTH", "EUR")
    (kept,) = replaced.lines.nodes
    assert (kept.id, kept.item, replaced.netAmount) == (first.lines.nodes[0].id, "RICE", 14)


async def test_every_faulty_document_is_reported_and_only_skip_invalid_saves_the_rest(api):
    faulty = [
        ("kind", order("A", kind="Quote")),
        ("number", order(" ")),
        ("number", order("B" * 101)),
        ("number", order("SO-1")),
        ("branch", order("C", branch="a\nb")),
        ("currency", order("D", currency="XAU")),
        ("status", order("E", status="VOID")),
        ("date", order("F", date="0226-01-01")),
        ("paymentDays", order("G", paymentDays=-1)),
        ("attributes", order("H", attributes=["route"])),
        ("lines", order("I", lines=[])),
        ("number", order("J", line(), line(number=1))),
        ("number", order("K", line(number=0))),
        ("quantity", order("L", line(0))),
        ("quantity", order("M", line(-1))),
        ("unitPrice", order("N", line(price="0.1234567"))),
        ("discountPercent", order("O", line(discountPercent="100.01"))),
        ("taxPercent", order("P", line(taxPercent="-1"))),
        ("pendingQuantityField", order("Q", line(convertedElsewhere=elsewhere(1, "pendingReceiptQuantity")))),
        ("pendingQuantityField", order("R", line(convertedElsewhere=elsewhere(1) * 2))),
        ("quantity", order("S", line(convertedElsewhere=elsewhere(-1)))),
    ]
    given = [order("SO-1"), *(document for _, document in faulty), order("SO-2")]
    expected = [("INVALID_INPUT", str(n), field) for n, (field, _) in enumerate(faulty, 1)]

    errors = (await api.call("saveDocuments", documents=given)).errors
    assert [(error.code, error.path[1], error.path[-1]) for error in errors] == expected
    assert errors[13].message == 'Document "L": quantity must be above zero, and is 0.'
    assert (await api.documents("SalesOrder"), await api.call("companies", "code")) == ([], [])

    selection = "documents { number } rejected { code path }"
    saved = await api.do("saveDocuments", selection, documents=given, skipInvalid=True)
    assert numbers(saved.documents) == numbers(await api.documents("SalesOrder")) == ["SO-1", "SO-2"]
    assert [(error.code, error.path[1], error.path[-1]) for error in saved.rejected] == expected


async def test_saving_the_same_again_changes_nothing(api):
    given = order("SO-1", line(10, convertedElsewhere=elsewhere(1)), attributes={"weight": 1.5})
    (source,) = await api.stocked(given)
    await api.convert(lines=[pick(source.lines.nodes[0], 2)])
    await api.submit(lines=[pick(source.lines.nodes[0], 3)])
    expected = {"pending": 7, "held": 3, "available": 4, "convertedHere": 2, "convertedElsewhere": 1}

    for again in (given, order("SO-1", line(10), attributes={"weight": 1.5})):
        assert await api.save(again) == [source]
        (quantities,) = await api.quantities(source)
        assert {name: getattr(quantities, name) for name in expected} == expected


async def test_attributes_are_stored_as_given_or_refused(api):
    for attributes in ({"urgent": 1}, {"urgent": True}, {"a": {"b": [None, "\\u0000", 0.1]}}):
        (saved,) = await api.save(order("SO-1", attributes=attributes))
        assert repr(saved.attributes) == repr(attributes)

    assert await save_codes(api, order("SO-1", attributes={"a": "x" * 9000})) == ["LIMIT_EXCEEDED"]
    error = await refusal(api, "saveDocuments", documents=[order("SO-1", attributes={"serial": 10**30 + 1})])
    assert "Send it as text" in error.message


async def test_converted_elsewhere_is_a_total_that_zero_clears(api):
    for total, pending in ((4, 6), (4, 6), (10, 0), (0, 10)):
        (source,) = await api.save(order("SO-1", line(10, convertedElsewhere=elsewhere(total))))

        assert (await api.quantities(source))[0].pending == pending
        assert await offered(api) == (["SO-1"] if pending else [])


async def test_what_is_held_or_converted_locks_a_documents_identity(api):
    held, converted, _ = await api.stocked(
        *orders(2, lines=2), order("SO-3", line(convertedElsewhere=elsewhere(4)), line())
    )
    await api.convert(lines=[pick(converted.lines.nodes[0], 4)])
    await api.submit(lines=[pick(held.lines.nodes[0], 4)])

    for number in ("SO-1", "SO-2", "SO-3"):
        for change in ({"branch": "SOUTH"}, {"account": "A"}, {"currency": "EUR"}):
            assert await save_codes(api, order(number, line(), line(), **change)) == ["DOCUMENT_LOCKED"]
        for changed in (line(item="RICE"), line(unit="kg")):
            assert await save_codes(api, order(number, changed, line())) == ["DOCUMENT_LOCKED"]
        await api.save(order(number, line(4, price=9), line(item="RICE"), line(), date="2026-04-01"))


async def test_what_is_converted_cannot_be_cut_or_removed(api):
    (source,) = await api.stocked(order("SO-1", line(10, convertedElsewhere=elsewhere(3)), line()))
    await api.convert(lines=[pick(source.lines.nodes[0], 4)])

    cut = await refusal(api, "saveDocuments", documents=[order("SO-1", line("6.999999"))])
    assert (cut.code, cut.path) == ("DOCUMENT_LOCKED", ["documents", "0", "lines", "0", "quantity"])
    assert "4 converted here and 3 elsewhere" in cut.message
    for lines in ([line(number=2)], [line(10, convertedElsewhere=elsewhere(7))]):
        assert await save_codes(api, order("SO-1", *lines)) == ["DOCUMENT_LOCKED"]
    assert (await refusal(api, "deleteDocument", documentId=source.id)).code == "DOCUMENT_LOCKED"

    await api.save(order("SO-1", line(7)))
    assert await offered(api) == []


async def test_a_made_document_cannot_be_edited_or_deleted(api):
    await api.convert(await api.stocked(order("SO-1")))
    (invoice,) = await api.documents()

    assert await save_codes(api, order(invoice.number, kind="Invoice")) == ["DOCUMENT_LOCKED"]
    assert (await refusal(api, "deleteDocument", documentId=invoice.id)).code == "DOCUMENT_LOCKED"
    assert await api.documents() == [invoice]


async def test_a_held_source_may_be_cut_and_the_first_line_to_run_wins(api, site):
    (source,) = await api.stocked(order("SO-1", line(10)))
    first, second = [await api.submit(lines=[pick(source.lines.nodes[0], 5)]) for _ in range(2)]

    await api.save(order("SO-1", line(4, price=3)))
    (quantities,) = await api.quantities(source)
    assert (quantities.pending, quantities.held, quantities.available) == (4, 10, 0)
    await site.work()

    assert [(await api.batch(batch)).processedQuantity for batch in (first, second)] == [4, 0]
    assert [invoice.netAmount for invoice in await api.documents()] == [12]


async def test_a_held_line_or_document_may_be_removed_and_then_fails_as_not_found(api, site):
    gone, cut = await api.stocked(*orders(2, lines=2))
    batch = await api.submit([gone, cut])

    assert (await api.do("deleteDocument", "deletedId", documentId=gone.id)).deletedId == gone.id
    await api.save(order("SO-2"))
    await site.work()

    assert [each.reason for each in await api.lines(batch)] == ["NOT_FOUND", "NOT_FOUND", None, "NOT_FOUND"]
    assert await api.call("document", "id", id=gone.id) is None
    for unknown in (gone.id, "nonsense", "9" * 30):
        assert (await refusal(api, "deleteDocument", documentId=unknown)).code == "NOT_FOUND"


async def test_an_invoice_copies_its_source_and_keeps_its_own_copy_of_both_parties(api):
    seller = {"name": "Acme Ltd", "address": "1 Quay\nHull", "taxId": "GB1", "paymentDays": 30}
    buyer = {"account": "A", "accountName": "Alder", "accountAddress": "2 Row", "accountTaxId": "GB2"}
    copied = buyer | {"buyerReference": "PO 7", "currency": "EUR", "attributes": {"route": "R1"}}
    await set_company(api, **seller)
    details = {"description": "Black", "unit": "kg", "discountPercent": "5", "taxPercent": "20"}
    saved = await api.stocked(
        order("SO-1", line(**details), date="2026-01-05", **copied),
        order("SO-2", line(taxPercent="0"), date="2026-01-05", paymentDays=0),
    )
    batch = await api.convert(saved, options={"documentDate": "2026-01-31"})

    await set_company(api, name="Renamed", taxId=None)
    await api.save(order("SO-1", line(9999, unit="kg"), account="A", currency="EUR", accountName="Renamed"))

    selection = f"""nodes {{ {" ".join(copied)} status sellerName sellerAddress sellerTaxId dueDate
        batch {{ id }}
        lines {{ nodes {{ {" ".join(details)} sourceLine {{ id targetLines {{ quantity }} }} }} }} }}"""
    full, bare = (await api.call("documents", selection, kind="Invoice")).nodes
    assert {name: full[name] for name in copied} == copied
    assert (full.sellerName, full.sellerAddress, full.sellerTaxId) == ("Acme Ltd", "1 Quay\nHull", "GB1")
    assert (full.status, full.batch.id) == ("CONFIRMED", batch.id)
    assert (full.dueDate, bare.dueDate, bare.account) == ("2026-03-02", "2026-01-31", None)
    link = {"id": saved[0].lines.nodes[0].id, "targetLines": [{"quantity": "10"}]}
    assert full.lines.nodes == [details | {"sourceLine": link}]


async def test_numbers_that_are_not_exact_and_text_with_a_nul_are_refused(api):
    query = "mutation($d: [DocumentInput!]!) { saveDocuments(documents: $d) { errors { code message } } }"
    wrong = ["NaN", "sNaN", "Infinity", "-Infinity", "1e999999", "1e-999999", "0.0000001", "1,5", "", "1_000"]
    documents = [
        order("SO-2", line() | {field: value})
        for field in ("quantity", "unitPrice", "discountPercent", "taxPercent")
        for value in wrong
    ]
    for text in ("a\0b", "a\ud800b"):
        documents += [order("SO-2", line() | {field: text}) for field in ("item", "description", "unit")]
        documents += [order("SO-2", attributes=given) for given in ({text: 1}, {"a": [text]})]
        documents += [
            order("SO-2") | {field: text}
            for field in ("kind", "number", "company", "branch", "currency", "account", "accountName")
        ]

    for document in documents:
        response = await escaped(api, query, d=[order("SO-1"), document])

        (error,) = response.get("errors") or response.data.saveDocuments.errors
        assert error.get("extensions", error).code == "INVALID_INPUT", document
    assert await api.documents("SalesOrder") == []
    (saved,) = await api.save(order("SO-1", line("1.500000000", price="1e2")))
    assert saved.netAmount == Decimal(150)
