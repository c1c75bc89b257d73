"""The auditor reports each kind of damage, and nothing else."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from db.invariants import EXAMPLES, INVARIANTS, audit
from tests.deliveries.confirming import confirm, send, shipped
from tests.deliveries.dropping import REDELIVER, sign
from tests.documents.steps import DELIVERING
from tests.invoicing.steps import allowance, bill, charge, credit, made
from tests.postings.steps import post, to_post
from tests.refunds.returning import credited, refund, returned
from tests.schedules.steps import save_schedule
from tests.support.builders import line, order, orders, pick

OTHER_TENANT = "(select id from tenants where name = 'other')"
MADE = "(select id from documents where number = 'INV-000002')"
SOURCE = "(select id from documents where number = 'SO-2')"
SAVED = "(select id from documents where number = 'OLD-1')"

# For each invariant, ways to break it in the data that `history` leaves.
DAMAGE = {
    "each unit is converted, dropped or pending": [
        "update drops set quantity = 1",
        "update pools set dropped = 0",
    ],
    "drops belong to documents that stand": [
        f"update drops set document_id = {SOURCE}",
        f"update drops set target_id = {MADE}",
    ],
    "a drop undoes no more stock than was moved": ["update drops set stock_sign = -1"],
    "what is dropped back to its source has gone there": [
        "delete from sent_back",
        "update pools set taken_back = 0",
    ],
    "a confirmation drops no more than it left": ["update confirmations set drop_rest = null"],
    "unsigned rests are marked": ["update open_documents set is_unsigned = true"],
    "deducted money is allowed for on its order": [
        """update documents set corrections = '{"refunds": [{"credit_id": 0, "amount": "1"}]}'
        where number = 'SO-2'""",
        """update documents set adjustments = '[{"deducts_credits": true, "shares": [{"amount": "-1"}]}]'
        where rebills""",
    ],
    "billed differences stay in their order's place": ["update billed_differences set branch = 'SOUTH'"],
    "an edited order comes to its invoices and its billed difference": [
        "update billed_differences set amount = 0"
    ],
    "nothing is converted twice": [
        f"update document_lines set quantity = 11 where document_id = {MADE}",
        f"update document_lines set quantity = 9 where document_id = {SOURCE}",
    ],
    "pools match the documents made": [
        "update pools set converted = 9 where converted = 10",
        "update pools set billed_net = billed_net + 0.01",
        "delete from pools where converted > 0",
        f"update documents set status = 'VOID' where id = {MADE}",
    ],
    "pools follow their lines": [
        "update pools set quantity = 11",
        f"delete from document_lines where document_id = {SOURCE}",
    ],
    "every reservation belongs to a pending line": [
        "update pools set held = 1 where held = 0",
        "update pools set held = held - 1 where held > 0",
        "delete from batch_lines where status = 'PENDING'",
    ],
    "every pending line is reserved by an open batch": [
        "delete from pools where held > 0",
        "update batches set completed_at = now() where label = 'waiting'",
        "delete from batches where label = 'waiting'",
    ],
    "counters match the lines": [
        "update batches set succeeded_lines = succeeded_lines + 1",
        "update batches set processed_quantity = 0",
        "update batch_lines set status = 'CANCELLED' where status = 'FAILED'",
    ],
    "problems match the lines": ["delete from batch_problems", "update batch_problems set lines = 2"],
    "every succeeded line has its target line": [
        f"delete from document_lines where document_id = {MADE}",
        "update batch_lines set processed_quantity = 9 where processed_quantity = 10",
    ],
    "no batch line is converted twice": [
        "update batch_lines set status = 'PENDING' where status = 'SUCCEEDED'",
        f"update batch_lines set result_document_id = {MADE} where status = 'SUCCEEDED'",
    ],
    "made documents are announced once": [
        "delete from events where type = 'DOCUMENTS_CREATED'",
        "update events set document_ids = document_ids || document_ids",
        f"delete from documents where id = {MADE}",
    ],
    "every open batch will be taken up": [
        "update batches set due_at = null where label = 'waiting'",
        "update batches set task = null, due_at = null where label = 'waiting'",
        "update batches set task = null, due_at = null where label = 'staging'",
        "update batches set task = 'VOID' where label = 'done'",
    ],
    "end statuses are true": [
        "update batches set status = 'COMPLETED' where label = 'done'",
        "update batches set status = 'PROCESSING' where label = 'done'",
        "update batches set status = 'CANCELLED' where label = 'waiting'",
    ],
    "no record waits for a batch that has ended": [
        "insert into picks select id, now(), 1, 1, 1, true, '{}', 'SO' from batches where label = 'done'",
        "insert into picks values (0, current_date, 1, 1, 1, true, '{}', 'SO')",
    ],
    "numbers have no gap and no duplicate": [
        f"delete from documents where id = {MADE}",
        f"update documents set serial = 1 where id = {MADE}",
    ],
    "numbers show their serial": [f"update documents set number = 'INV-000009' where id = {MADE}"],
    "no made document is missing": [
        "delete from documents where number = 'INV-000001'",
        "delete from documents where number = 'INV-000003'",
        "delete from documents where batch_id is not null",
        """update series set issued = '{"all": 2}' where kind = 'Invoice'""",
        """update series set starts = '{"all": 2}' where kind = 'Invoice'""",
    ],
    "totals match the lines": [
        f"update documents set net = net + 0.01 where id = {MADE}",
        f"update documents set tax = tax + 0.01 where id = {MADE}",
        f"delete from document_lines where document_id = {MADE}",
        f"delete from documents where id = {SOURCE}",
    ],
    "parts add up to their source": [
        f"update documents set net = net + 0.01 where id = {SOURCE}",
        "update documents set adjustments = '[]' where source_number = 'SHOP-1'",
        "update documents set adjustments = '[]' where kind = 'CreditNote'",
    ],
    "parts add up to an agreed tax": [
        "update documents set tax = tax + 0.01, net = net - 0.01 where source_number = 'SHOP-1'",
        "update documents set tax = tax + 0.01, net = net - 0.01 where kind = 'CreditNote'",
        "update documents set rounding = 0 where source_number = 'SHOP-1'",
    ],
    "a payment is stated once": [
        "update documents set paid_amount = paid_amount + 0.01 where source_number = 'SHOP-1'",
        "update documents set paid_amount = null where kind = 'CreditNote'",
        "update documents set paid_amount = 19 where number = 'SHOP-1'",
        f"update documents set prepaid = true where id = {MADE}",
        f"update documents set paid_amount = 20.01 where id = {SAVED}",
        f"update documents set paid_amount = -1 where id = {SOURCE}",
    ],
    "a saved invoice covers its credit notes": [
        f"update documents set status = 'CANCELLED' where id = {SAVED}",
        f"update documents set status = 'DRAFT' where id = {SAVED}",
        f"update documents set net = 7 where id = {SAVED}",
        f"update document_lines set unit_price = 1.5 where document_id = {SAVED}",
    ],
    "no invoice is credited beyond a rate": [
        """update documents set tax_by_rate = jsonb_set(tax_by_rate, '{0,net_amount}', '"13.00"')
        where source_number = 'SR-2'""",
        """update documents set tax_by_rate = jsonb_set(tax_by_rate, '{0,percent}', '"7"')
        where source_number = 'SR-2'""",
    ],
    "no invoice is credited beyond a quantity": [
        "update document_lines set quantity = 11 where credited_line_id is not null"
    ],
    "a credit note's invoice stands": ["update documents set status = 'VOID' where number = 'INV-000003'"],
    "a document's figures agree": [
        f"update documents set tax_by_rate = '[]' where id = {MADE}",
        f"""update documents set tax_by_rate = jsonb_set(tax_by_rate, '{{0,net_amount}}', '"1"')
            where id = {MADE}""",
        f"update document_lines set amount = amount + 0.01 where document_id = {MADE}",
        "update documents set stated_total = 1 where number = 'SHOP-1'",
    ],
    "targets stay in their source's place": [
        f"update documents set tenant_id = {OTHER_TENANT} where id = {MADE}",
        f"update documents set account = 'SOMEONE' where id = {MADE}",
        f"update document_lines set item = 'COFFEE' where document_id = {MADE}",
    ],
    "batches stay in their place": [
        f"update batches set tenant_id = {OTHER_TENANT} where label = 'waiting'",
        "update batches set branch = 'SOUTH' where label = 'waiting'",
        "update batches set branch = 'SOUTH' where label = 'done'",
    ],
    "users stay in their tenant": [
        f"update {table} set tenant_id = {OTHER_TENANT}" for table in ("credentials", "batches", "schedules")
    ],
    "a reference is converted once": [
        f"update documents set reference = 'S-1' where id = {MADE}",
        "update documents set reference = null",
        "update confirmations set target_ids = default",
    ],
    "a confirmed quantity is never cut": [
        """update document_lines set quantity = 2
            where document_id in (select unnest(target_ids) from confirmations)""",
    ],
    "a batch of confirmations reserves what they confirm": [
        "update confirmations set quantities = '{}' where reference = 'S-2'",
        "delete from confirmations where reference = 'S-2'",
    ],
    "what is cancelled by hand stays cancelled": ["update documents set saved_status = status"],
    "stock is not negative": [
        "update stock set on_hand = 'NaN'",
        "alter table stock drop constraint stock_is_not_negative; update stock set on_hand = -1",
    ],
    "mail belongs to a document that stands": [
        "insert into mails (tenant_id, document_id, batch_id) values (0, 0, 0)",
        f"""insert into mails (tenant_id, document_id, batch_id)
            select tenant_id, id, batch_id from documents, generate_series(1, 2) where id = {MADE}""",
    ],
    "postings belong to a document that stands": [
        "update documents set status = 'VOID' where id in (select document_id from postings)",
        "update postings set error = 'and yet'",
        "delete from posting_systems",
    ],
    "unposted documents are listed": ["delete from unposted", "delete from postings"],
    "pools take what they can of an outside count": ["update outside_counts set quantity = 1"],
    "open documents are listed": [
        "delete from open_documents",
        "update open_documents set date = date + 1",
        f"update open_documents set tenant_id = {OTHER_TENANT}",
        "update pools set held = quantity where held > 0",
    ],
}


async def audit_with(db, damage):
    """What the auditor finds after the damage, which is then rolled back."""
    async with db.transaction(f"savepoint sound; {damage}") as tx:
        found = await audit(SimpleNamespace(snapshot=lambda: nullcontext(tx)))
        await tx.command("rollback to sound")
    return found


async def sell_in_parts_and_rebill(api):
    terms = {"pricesIncludeTax": True, "adjustments": [allowance("1"), charge("5")], "statedTotal": "33.96"}
    (saved,) = await api.save(
        order("SHOP-1", line(3, price="9.99", taxPercent="20"), paidAmount="20", **terms)
    )
    await bill(api, saved, 2)
    await credit(api, (await made(api))[-1], 1, rebill=True)
    await api.convert([saved])


@pytest.fixture
async def history(site, api):
    await site.tenant("other")
    await api.stock(TEA=100)
    taxed = [order(f"SO-{n}", line(taxPercent="20")) for n in (1, 2, 3)]
    *sold, later = await api.save(*taxed, order("SO-4", line(item="RARE")), order("SO-5"))
    await api.convert(sold, label="done")
    await sell_in_parts_and_rebill(api)
    await api.convert(await api.save(order("SO-EDITED", line(1), statedTotal="2")))
    await api.save(order("SO-EDITED", line(1, price=3), statedTotal="3"))
    await post(api, (await made(api))[0])
    await to_post(api)
    await credit(api, *await api.save(order("OLD-1", kind="Invoice")), 4)
    terms = {"of": "INV-000003", "currency": "GBP"}
    await credited(api, returned(line(5), **terms), refund("1.20", number="SR-2", **terms))
    count = {"pendingQuantityField": "pendingInvoiceQuantity", "quantity": "2", "includesPostedTo": "erp"}
    await api.save(order("SO-COUNTED", line(convertedElsewhere=[count])))
    await api.convert(await api.save(order("SO-SIGNED")), conversion=DELIVERING)
    await sign(api, *await made(api, "DeliveryNote"), 7, REDELIVER)
    await api.save(order("SO-SHIPPED"))
    await confirm(api, shipped("S-1", "SO-SHIPPED", TEA=3))
    await send(api, shipped("S-2", "SO-SHIPPED", TEA=4))
    await api.submit(lines=[pick(later.lines.nodes[0], 4)], label="waiting")
    await api.submit(allMatching={}, label="staging")
    await save_schedule(api)


def test_every_invariant_has_a_way_to_break_it():
    assert DAMAGE.keys() == INVARIANTS.keys()


async def test_each_kind_of_damage_is_reported_under_its_invariant(site, history):
    assert await audit(site.db) == []
    for invariant, ways in DAMAGE.items():
        for damage in ways:
            found = await audit_with(site.db, damage)
            assert any(each.invariant == invariant and each.detail for each in found), (damage, found)


async def test_an_edit_may_leave_parts_that_do_not_add_up(site, api):
    (saved,) = await api.stocked(order("SO-1", line(3), adjustments=[allowance("3")]))
    await bill(api, saved, 2)

    await api.save(order("SO-1", line(2), adjustments=[allowance("3")]))

    assert ((await made(api))[0].netAmount, await audit(site.db)) == (2, [])


@pytest.mark.corrupts_data
async def test_the_command_exits_with_1_and_shows_a_few_examples_of_a_fault(site, api):
    await api.convert(await api.stocked(*orders(EXAMPLES + 5)))
    clean = await site.command("audit")
    assert (clean.returncode, clean.stdout) == (0, f"All {len(INVARIANTS)} invariants hold.\n")

    await site.sql("update documents set line_count = 2 where kind = 'Invoice'")
    broken = await site.command("audit")
    assert broken.returncode == 1
    reported = broken.stdout.splitlines()
    assert len(reported) == EXAMPLES
    assert all(each.startswith("Broken: totals match the lines: ") and "(INV-" in each for each in reported)
