import pytest

from tests.documents.steps import BILLING, DELIVERING, define_chain, numbers, offered, refusal
from tests.invoicing.steps import CREDITING, CREDITING_RETURNS
from tests.support.builders import (
    CONSOLIDATE,
    INVOICING,
    PRINTING,
    RECEIVING,
    SCHEDULED_INVOICING,
    codes,
    condition,
    line,
    order,
    orders,
    pick,
)


def option(key, type_, **fields):
    return {"key": key, "label": key.title(), "type": type_, **fields}


async def test_a_new_tenant_has_ten_definitions(api):
    own = "key type sourceKind targetKind pendingQuantityField actionName checksStock report"
    shared = {
        "chunkSize": 50,
        "maxAttempts": 3,
        "maxLineAttempts": 3,
        "excludeErrors": False,
        "syncStagingLimit": None,
    }
    selection = f"{own} {' '.join(shared)} criteria {{ field operator values }} filters {{ field }}"

    found = await api.call("conversions", selection)

    invoicing = ["SalesOrder", "Invoice", "pendingInvoiceQuantity", "invoice", True, None]
    crediting = ["CreditNote", "pendingCreditQuantity", "credit", False, None]
    assert [[each[name] for name in own.split()] for each in found] == [
        [
            RECEIVING,
            "CONVERT",
            "PurchaseOrder",
            "GoodsReceipt",
            "pendingReceiptQuantity",
            "receive",
            False,
            None,
        ],
        [BILLING, "SCHEDULE", "DeliveryNote", "Invoice", "pendingInvoiceQuantity", "invoice", False, None],
        [CREDITING, "CONVERT", "Invoice", *crediting],
        [DELIVERING, "SCHEDULE", "SalesOrder", "DeliveryNote", *invoicing[2:]],
        [INVOICING, "CONVERT", *invoicing],
        ["sales.print-credit-note", "PRINT", "CreditNote", None, None, None, False, "invoice"],
        ["sales.print-delivery-note", "PRINT", "DeliveryNote", None, None, None, False, "quantities"],
        [PRINTING, "PRINT", "Invoice", None, None, None, False, "invoice"],
        [CREDITING_RETURNS, "CONVERT", "SalesReturn", *crediting],
        [SCHEDULED_INVOICING, "SCHEDULE", *invoicing],
    ]
    filters = ["company", "branch", "date", "account", "attributes.route", "attributes.salesExecutive"]
    for each in found:
        assert {name: each[name] for name in shared} == shared
        assert each.criteria == [condition("status", "IN", "CONFIRMED")]
        assert [shown.field for shown in each.filters] == filters


async def test_an_admin_changes_only_the_fields_given(api):
    changes = {
        "displayName": "Bill",
        "transactionPerRecord": True,
        "syncStagingLimit": 5,
        "filters": [{"field": "currency", "label": "Currency"}],
        "columns": [{"field": "attributes.dock", "label": "Dock"}],
        "filterRules": [condition("netAmount", "AT_LEAST", "1.5")],
    }
    selection = """displayName transactionPerRecord syncStagingLimit filters { field label }
        columns { field label } filterRules { field operator values }"""

    await api.define(**changes)
    await api.define(chunkSize=7, displayName=None, filters=None)
    assert await api.call("conversion", selection, key=INVOICING) == changes

    await api.define(syncStagingLimit=None, filterRules=[])
    cleared = changes | {"syncStagingLimit": None, "filterRules": []}
    assert await api.call("conversion", selection, key=INVOICING) == cleared


async def test_a_definition_that_cannot_work_is_refused(api):
    wrong = [
        {"key": "new"},
        {"key": "two words", "sourceKind": "A"},
        {"displayName": " "},
        {"targetKind": "a\0"},
        {"pendingQuantityField": ""},
        {"chunkSize": 0},
        {"maxAttempts": 0},
        {"maxLineAttempts": 101},
        {"syncStagingLimit": -1},
        {"type": "PRINT"},
        {"key": PRINTING, "report": "poster"},
        {"columns": [{"field": "colour", "label": "Colour"}]},
        {"options": [option("mode", "CHOICE")]},
        {"options": [option("mode", "NUMBER", default="1")]},
        {"options": [option("mode", "TEXT"), option("mode", "DATE")]},
        {"options": [option("documentDate", "TEXT")]},
    ]
    cases = [(change, "INVALID_INPUT") for change in wrong] + [
        ({"criteria": [condition("status", "IN", "OPEN")]}, "INVALID_RULE"),
        ({"filterRules": [condition("colour", "IS_SET")]}, "INVALID_RULE"),
        ({"filterRules": [condition("account", "IS_SET")] * 51}, "LIMIT_EXCEEDED"),
    ]

    for change, code in cases:
        assert (await refusal(api, "saveConversion", input={"key": INVOICING} | change)).code == code, change
    assert len(await api.call("conversions", "key", includeInactive=True)) == 10


async def test_an_unusable_definition_is_not_available(api):
    saved = await api.stocked(order("SO-1"))
    await api.define("incomplete", sourceKind="SalesOrder", targetKind="Invoice")
    await api.define(SCHEDULED_INVOICING, active=False)

    async def assert_not_available(key):
        assert codes((await api.try_submit(saved, conversion=key)).errors) == ["CONVERSION_NOT_AVAILABLE"]
        code, _ = await api.error_of("sourceDocuments", "totalCount", conversion=key)
        assert code == "CONVERSION_NOT_AVAILABLE"
        assert {"key": key} not in await api.call("conversions", "key")

    for key in ("unknown", "incomplete", SCHEDULED_INVOICING):
        await assert_not_available(key)
    assert codes((await api.try_submit(saved, conversion=PRINTING)).errors) == ["INVALID_INPUT"]
    await api.do("saveTenant", input={"conversionsEnabled": False})
    await assert_not_available(INVOICING)
    await api.do("saveTenant", input={"conversionsEnabled": True})
    assert (await api.convert(saved)).status == "COMPLETED"


async def test_lines_fail_while_the_action_is_missing_and_a_retry_uses_the_new_one(api, site):
    for source, action in zip(await api.stocked(*orders(2)), (None, "not-installed"), strict=True):
        await site.sql("update conversions set action_name = $1", action)  # as after removing a plug-in
        batch = await api.convert([source])
        assert [(each.status, each.reason) for each in await api.lines(batch)] == [
            ("FAILED", "ACTION_MISSING")
        ]

        await api.define(actionName="invoice")
        await api.control("retryFailedLines", batch)
        await site.work()
        assert (await api.batch(batch)).status == "COMPLETED"


async def test_kinds_and_field_are_fixed_by_the_first_batch(api):
    saved = await api.stocked(order("SO-1"), order("Q-1", kind="PurchaseOrder"))
    await api.define(sourceKind="PurchaseOrder", pendingQuantityField="other")
    assert await offered(api) == ["Q-1"]
    await api.submit(saved[1:])

    for name in ("sourceKind", "targetKind", "pendingQuantityField"):
        error = await refusal(api, "saveConversion", input={"key": INVOICING, name: "SalesOrder"})
        assert (error.code, error.path) == ("INVALID_INPUT", ["input", name])
    await api.define(sourceKind="PurchaseOrder", chunkSize=1)


async def test_a_batch_keeps_its_limits_and_reads_criteria_and_the_stock_check_as_it_runs(api, site):
    batch = await api.submit(await api.save(order("SO-1", account="A"), order("SO-2")))

    await api.define(
        chunkSize=1, maxAttempts=9, checksStock=False, criteria=[condition("account", "IN", "A")]
    )
    await site.work()

    kept = await api.call("batch", "chunkSize maxAttempts quantityPool", id=batch.id)
    assert list(kept.values()) == [50, 3, "SalesOrder.pendingInvoiceQuantity"]
    assert [each.reason for each in await api.lines(batch)] == [None, "CRITERIA_NOT_MET"]


async def test_conversions_share_a_pool_exactly_when_they_consume_the_same_field(api):
    (source,) = await api.stocked(order("SO-1", line(10)))
    await api.define(BILLING, active=False)
    await api.define(DELIVERING, pendingQuantityField="own", checksStock=False)
    same = {"sourceKind": "SalesOrder", "pendingQuantityField": "pendingInvoiceQuantity"}
    await api.define("cash", **same, targetKind="CashSale", actionName="copy")

    await api.convert(lines=[pick(source.lines.nodes[0], 1)], conversion="cash")
    await api.submit(lines=[pick(source.lines.nodes[0], 6)], conversion="cash")

    for key, available in ((INVOICING, 3), (SCHEDULED_INVOICING, 3), ("cash", 3), (DELIVERING, 10)):
        assert (await api.quantities(source, key))[0].available == available
    assert (await api.submit([source])).requestedQuantity == 3


async def test_options_are_typed_and_take_their_defaults(api):
    own = [
        option("dock", "CHOICE", choices=["A", "B"], required=True),
        option("copies", "NUMBER", default=2),
        option("note", "TEXT"),
        option("consolidate", "BOOLEAN", default=True),
    ]
    await api.define(options=own)
    saved = await api.stocked(order("SO-1"))
    wrong = [{"dock": None}, {"dock": "C"}, {"dock": ["A"]}, {"copies": True}, {"copies": "2"}, {"note": 1}]
    wrong += [{"consolidate": 1}, {"documentDate": "2026-02-30"}, {"documentDate": "0001-01-01"}, {"x": 1}]

    for change in wrong:
        (error,) = (await api.try_submit(saved, options={"dock": "A"} | change)).errors
        assert (error.code, error.path[-1]) == ("INVALID_INPUT", *change)
    assert codes((await api.try_submit(saved, options="dock")).errors) == ["INVALID_INPUT"]

    batch = await api.submit(saved, options={"dock": "B", "copies": None})
    stored = await api.call("batch", "options", id=batch.id)
    assert stored.options == {"dock": "B", "copies": 2, "consolidate": True}
    listed = (await api.call("conversion", "options { key }", key=INVOICING)).options
    assert [each.key for each in listed] == ["documentDate", "send", "consolidate", "dock", "copies", "note"]


async def test_an_order_becomes_delivery_notes_and_those_one_invoice(api):
    await api.stock(TEA=100)
    (source,) = await api.save(order("SO-1", line(3, price="1.50", taxPercent="20"), account="A"))
    await define_chain(api)

    await api.convert(lines=[pick(source.lines.nodes[0], 1)], conversion=DELIVERING)
    await api.convert(allMatching={}, conversion=DELIVERING)
    assert await offered(api, BILLING) == ["DN-000001", "DN-000002"]
    await api.convert(allMatching={}, conversion=BILLING, options=CONSOLIDATE)

    trail = "sourceLine { document { number } sourceLine { document { number } } }"
    selection = f"nodes {{ number totalAmount lines {{ nodes {{ {trail} }} }} }}"
    (invoice,) = (await api.call("documents", selection, kind="Invoice")).nodes
    assert (invoice.number, invoice["totalAmount"]) == ("INV-000001", "5.40")
    notes = [each.sourceLine for each in invoice.lines.nodes]
    assert numbers(note.document for note in notes) == ["DN-000001", "DN-000002"]
    assert numbers(note.sourceLine.document for note in notes) == ["SO-1", "SO-1"]
    assert (await offered(api, DELIVERING), await offered(api, BILLING)) == ([], [])
    assert await api.on_hand("TEA") == 97


async def test_a_save_from_an_older_version_is_refused(api):
    seen = await api.call("conversion", "version columns { field label }", key=INVOICING)
    await api.define(columns=seen.columns[::-1], expectedVersion=seen.version)

    for stale in (seen.version, ""):
        refused = await refusal(
            api, "saveConversion", input={"key": INVOICING, "chunkSize": 7, "expectedVersion": stale}
        )
        assert refused.code == "VERSION_CHANGED"
    assert (await api.call("conversion", "chunkSize", key=INVOICING)).chunkSize == 50


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"actionName": "copy"}, "takes no stock"),
        ({"actionName": "receive"}, "takes no stock"),
        ({"actionName": "invoise"}, "no action invoise"),
        ({"key": "other", "sourceKind": "SalesOrder", "targetKind": "invoice"}, "only in case"),
    ],
)
async def test_a_definition_that_would_not_do_what_it_says_is_refused(api, changes, cause):
    assert cause in (await refusal(api, "saveConversion", input={"key": INVOICING} | changes)).message
