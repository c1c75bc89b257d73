"""March 2024: invoiced, credited and closed."""

import base64
import io
import zipfile

from PIL import Image
from pypdf import PdfReader
from recorder import dated

from tests.invoicing.steps import CREDITING, CREDITING_RETURNS, allowance, charge, set_account, set_company
from tests.support.builders import ids, line, pick

MARCH = {"company": "ACME", "dateFrom": "2024-03-01", "dateTo": "2024-03-31"}

WHOLE = dated(
    "SO-WHOLE",
    line(3, "TEA", "19.99", taxPercent="20", discountPercent="12.5", unit="box", description="Thé d'Assam"),
    line("2.5", "RICE", "1.234567", taxPercent="5"),
    account="GERMAN",
    note="Leave at the gate",
    deliveryDate="2024-03-04",
    adjustments=[charge("4.90"), allowance(percent="10")],
    attributes={"route": "R1"},
    sourceUpdatedAt="2024-03-04T09:00:00Z",
)
SAVED_INVOICE = dated("OLD-1", kind="Invoice", account="LATE")


async def bill_and_close(recorder, api):
    await _set_up(recorder, api)
    recorder.facts["savedAgain"] = [WHOLE, SAVED_INVOICE]
    whole, rebilled, *others = await api.stocked(
        WHOLE,
        dated("SO-REBILLED", account="PLAIN"),
        dated("SO-LATE", account="LATE"),
        dated("SO-USD", account="PLAIN", currency="USD", exchangeRate="0.7913"),
        dated(
            "SO-SHOP",
            line(2, price="11.90"),
            accountName="Shop Buyer",
            accountEmail="buyer@shop.example",
            pricesIncludeTax=True,
            prepaid=True,
            taxes=[{"name": "VAT", "amount": "3.97"}],
            statedTotal="23.81",
        ),
    )
    await recorder.convert("march", {"documentIds": ids([whole, rebilled, *others])})
    await set_company(api, currency="GBP")  # the invoices so far have none
    await set_account(api, "LATE", language="fr")  # nor has this account's invoice a language

    first, second, *_ = sorted(await api.documents(), key=lambda each: int(each.id))
    returned, saved = await api.save(dated("RET-1", kind="SalesReturn", account="PLAIN"), SAVED_INVOICE)
    credits = {
        "a part": {"lines": [pick(first.lines.nodes[0], 1)], "options": {"reason": "Broken"}},
        "rebilled": {"documentIds": [second.id], "options": {"rebill": True}},
        "a saved invoice": {"lines": [pick(saved.lines.nodes[0], 4)]},
        "a return": {"conversion": CREDITING_RETURNS, "documentIds": [returned.id]},
    }
    for name, selection in credits.items():
        await recorder.convert(f"credit {name}", {"conversion": CREDITING} | selection, date="2024-03-06")
    voided = await recorder.convert("voided", {"documentIds": ids(await api.stocked(dated("SO-VOIDED")))})
    await api.do("voidDocuments", documentIds=await recorder.made_by(voided), reason="Wrong day")

    await set_company(api, closedThrough="2024-03-31")
    recorder.facts["march"] = MARCH
    recorder.facts["files"] = await _files(api)


async def move_in(recorder, api):
    """One company goes on from another system's numbers, and one has only counted here."""
    yearly = {"kind": "Invoice", "pattern": "{year}/{number}", "yearlyRestart": True}
    for company, start in (("MOVED", {"nextNumber": 501}), ("NEW", {})):
        await api.do("saveCompany", input={"code": company})
        await api.do("saveSeries", input={"company": company, **yearly, **start})
        first, _ = await api.stocked(*(dated(number, company=company) for number in ("FIRST", "LATE")))
        await recorder.convert(company, {"documentIds": [first.id]}, "moving", date=None)


async def _set_up(recorder, api):
    logo = io.BytesIO()
    Image.new("RGB", (30, 10), "teal").save(logo, "PNG")
    await set_company(
        api,
        name="Acme Ltd",
        address="2 High Street",
        city="York",
        country="GB",
        taxId="GB999999973",
        email="accounts@acme.example",
        iban="GB33BUKB20201555555555",
        logo=base64.b64encode(logo.getvalue()).decode(),
        paymentDays=14,
        receivableAccount="1100",
        revenueAccount="4000",
        accountsByRate=[{"percent": "5", "revenueAccount": "4005"}],
        addBranches=["NORTH", "UNUSED"],
    )
    yearly = {"pattern": "{year}/{number}", "width": 4, "yearlyRestart": True}
    await api.do("saveSeries", input={"company": "ACME", "kind": "Invoice", **yearly})
    await set_account(api, "GERMAN", name="Müller & Söhne", country="DE", language="de", paymentDays=60)
    await set_account(api, "PLAIN", name="Plain Ltd", country="GB", email="ap@plain.example")
    await set_account(api, "LATE", name="Tardif SARL", country="FR", email="ap@tardif.example")
    await recorder.user("north", "OPERATOR", scopes=[{"company": "ACME", "branch": "NORTH"}])


async def _files(api):
    """The text of each, and of each PDF in the ZIP."""

    async def download(name):
        return (
            await api.site.http.get(f"/exports/{name}", params=MARCH, headers=api.headers)
        ).raise_for_status()

    texts = {
        name: (await download(name)).text for name in ("journal.csv", "documents.csv", "documents.jsonl")
    }
    archive = zipfile.ZipFile(io.BytesIO((await download("documents.zip")).content))
    for name in archive.namelist():
        texts[name] = "\n".join(
            page.extract_text() for page in PdfReader(io.BytesIO(archive.read(name))).pages
        )
    return texts
