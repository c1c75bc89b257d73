"""What 0.2.0 stored under codes such as "CUP ", which no call can store now."""

from importlib import import_module

from alembic.migration import MigrationContext
from alembic.operations import Operations

from db.migrate import alembic_connection
from tests.invoicing.steps import credit
from tests.support.builders import COMPANY, INVOICING, condition, line, order

# Of order("GONE", line(item="CUP "), account="A "), as 0.2.0 worked it out.
DELETED_DIGEST = "f25ea4a9f9acd81d18ac9c12391b83c810f1345f73602ad63b41b2841f7c98f4"


async def upgrade(site):
    """Turns each _ in a code into a space, and migrates that."""
    codes = {"documents": "account", "accounts": "code", "document_lines": "item"}
    codes |= {"stock": "item", "batch_lines": "item"}
    await site.script(
        "".join(f"update {table} set {name} = replace({name}, '_', ' ');" for table, name in codes.items())
        + "alter table documents drop stated_account; alter table document_lines drop stated_item;"
    )

    def run(connection):
        with Operations.context(MigrationContext.configure(connection)):
            import_module("db.migrations.versions.0018_tidy_codes").upgrade()

    async with alembic_connection(site.urls.database_url) as connection:
        await connection.run_sync(run)


async def save_accounts(api, **by_code):
    await api.do("saveAccounts", accounts=[{"company": COMPANY, "code": c, **a} for c, a in by_code.items()])


async def accounts(api):
    page = await api.call("accounts", "nodes { code name email }", company=COMPANY)
    return [tuple(each.values()) for each in page.nodes]


async def stock(api):
    page = await api.call("stock", "nodes { item onHand }", company=COMPANY, branch="NORTH")
    return {each.item: each.onHand for each in page.nodes}


def codes_of(document):
    return document.account, document.lines.nodes[0].item


async def test_stock_and_accounts_become_one_and_work_goes_on(api, site):
    await api.stock(CUP=5, CUP_=30, _MUG=1)
    await save_accounts(api, A={"name": "Anna"}, A_={"email": "anna@buyer.example"}, B_={"name": "Bo"})
    voided, credited, waiting = await api.save(*(order(n, line(item="CUP_"), account="A_") for n in "123"))
    first = await api.convert([voided, credited])
    batch = await api.submit([waiting])

    await upgrade(site)

    assert await stock(api) == {"CUP": 15, "MUG": 1}
    assert await accounts(api) == [("A", "Anna", "anna@buyer.example"), ("B", "Bo", None)]
    await site.work()
    assert (await api.batch(batch)).status == "COMPLETED"
    invoices = await api.documents()
    assert list(map(codes_of, invoices)) == [("A ", "CUP "), ("A ", "CUP "), ("A", "CUP")]
    exported = await site.http.get(f"/batches/{first.id}/documents.csv", headers=api.headers)
    assert ",CUP ," in exported.text and ",A ," in exported.text
    of_a = {"where": [condition("account", "IN", "A")]}
    assert (await api.call("documents", "totalCount", kind="Invoice", filter=of_a)).totalCount == 3
    (again,) = await api.save(order("1", line(item="CUP "), account="A "))
    assert codes_of(again) == ("A", "CUP")

    await api.do("voidDocuments", documentIds=[invoices[0].id])
    await credit(api, invoices[1], rebill=True, restock=True)
    (note,) = await api.documents("CreditNote")
    assert await stock(api) == {"CUP": 25, "MUG": 1}
    await api.do("voidDocuments", documentIds=[note.id])
    assert await stock(api) == {"CUP": 15, "MUG": 1}


async def test_accounts_that_contradict_each_other_stay_apart_and_usable(api, site):
    await save_accounts(api, A={"name": "Anna"}, A_={"name": "Bo"})
    await api.convert(await api.stocked(order("1", account="A_")))

    await upgrade(site)

    await save_accounts(api, **{"A ": {"email": "bo@buyer.example"}})
    assert await accounts(api) == [("A", "Anna", None), ("A ", "Bo", "bo@buyer.example")]
    await api.save(order("1", account="A "), order("2", account="A "), order("3", account=" A"))
    open_ = await api.call("sourceDocuments", "nodes { shownAccountName }", conversion=INVOICING)
    assert [each.shownAccountName for each in open_.nodes] == ["Bo", "Anna"]


async def test_a_saved_invoice_keeps_its_spelling_until_it_is_given_other_codes(api, site):
    def invoice(item, account):
        return order("OLD-1", line(item=item), kind="Invoice", account=account)

    await api.save(invoice("CUP_", "A_"))
    await upgrade(site)

    assert codes_of(*await api.save(invoice("CUP ", "A "))) == ("A ", "CUP ")
    assert codes_of(*await api.save(invoice("MUG", "B"))) == ("B", "MUG")


async def test_a_pick_that_waits_follows_its_line(api, site):
    items = {"1": "CUP ", "2": "TEA"}
    await site.sql("insert into picks values (1, '2026-03-02', 1, 1, 2, false, '{}', 'SO-1', $1)", items)

    await upgrade(site)

    assert (await site.sql("delete from picks returning items"))[0]["items"] == {"1": "CUP", "2": "TEA"}


async def test_an_order_that_was_deleted_with_untidy_codes_stays_deleted(api, site):
    await site.sql(
        "insert into deleted_documents select 'GONE', id, 'SalesOrder', 'ACME', now(), $1 from tenants",
        bytes.fromhex(DELETED_DIGEST),
    )

    assert await api.save(order("GONE", line(item="CUP "), account="A ")) == []
    assert len(await api.save(order("GONE", line(11, "CUP "), account="A "))) == 1
