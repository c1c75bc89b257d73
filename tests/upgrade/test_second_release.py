"""What version 0.2.0 had closed, deleted, sent or begun stays so."""

import csv
import hashlib
import io
import json
import re

import pytest

from tests.books.steps import period_texts
from tests.imports.uploading import upload
from tests.invoicing.steps import set_account, set_company
from tests.mail.steps import make_due
from tests.support.builders import codes, line, order
from tests.support.site import eventually
from tests.upgrade.release import SECOND
from tests.upgrade.steps import released_part

FACTS = SECOND.facts
# All that its pages say otherwise today, besides a delivery date where they had none.
REWORDED = {
    "BASED ON(?! RET-)": "ORDER",
    "BEZUG": "AUFTRAG",
    "DOCUMENT D’ORIGINE": "COMMANDE",
    "E-mail :": "Courriel :",
}
DELIVERY_DATE = re.compile(r"(DELIVERY DATE|DATE DE LIVRAISON) \d+ \w+ 2024 ")


@pytest.fixture
def release():
    return SECOND


@pytest.fixture
def settings(inbox):
    return inbox.settings


def entries(name, text):
    """So that later columns and keys can be passed over."""
    if name.endswith(".csv"):
        return list(csv.DictReader(io.StringIO(text, newline="")))
    return [json.loads(each) for each in text.splitlines()] if name.endswith(".jsonl") else text


def check_page(now, then):
    now, then = (" ".join(text.split()) for text in (now, then))
    for old, new in (REWORDED | ({" box ": " Schachtel "} if "Menge" in then else {})).items():
        then = re.sub(old, new, then)
    assert (now if DELIVERY_DATE.search(then) else DELIVERY_DATE.sub("", now)) == then


async def numbers(api):
    return sorted(each.number for each in await api.documents("SalesOrder"))


async def test_the_closed_period_keeps_its_files_whatever_is_set_later(as_dumped):
    api = SECOND.client(as_dumped)
    await set_company(api, name="Other Ltd", currency="EUR", language="de", revenueAccount="8400")
    await set_account(api, "LATE", language="de")

    now = await period_texts(api, **FACTS.march)

    assert now.keys() == FACTS.files.keys()
    for name, text in FACTS.files.items():
        if name.endswith(".pdf"):
            check_page(now[name], text)
        else:
            assert released_part(entries(name, now[name]), entries(name, text)) == entries(name, text), name


async def test_deleted_orders_stay_deleted_and_layouts_still_read_their_files(as_dumped):
    api, shops = SECOND.client(as_dumped), SECOND.client(as_dumped, "shops")
    before = await numbers(api)

    saved = await api.do("saveDocuments", "ignored { code }", documents=FACTS.deleted)
    status, report = await upload(api, FACTS.ownFile, constants=[])
    for name, content in FACTS.shopFiles.items():
        place = [("set", f"company={name}"), ("set", "branch=WEB")]
        assert (await upload(shops, content, ("skipInvalid", "true"), constants=place))[1].ignored, name

    assert codes(saved.ignored) == ["SAVE_IGNORED"] * 2
    assert (status, report.layout, report.created, report.changed) == (200, "Wholesale", 0, 0)
    assert await numbers(api) == before
    # The release had skipped this one, since it does not add up, so it was never deleted.
    assert [(each.number, each.status) for each in await shops.documents("SalesOrder")] == [("#5", "ON_HOLD")]


async def test_only_what_was_cancelled_by_hand_needs_reopening(as_dumped):
    api, names = SECOND.client(as_dumped), ["SO-CANCELLED", "SO-SAVED-CANCELLED"]
    again = [order(name, line(taxPercent="20"), date="2024-03-04", status="CONFIRMED") for name in names]

    by_hand, by_save = await api.save(*again)
    reopened = await api.do("reopenDocuments", "documents { status }", documentIds=[by_hand.id])

    assert (by_hand.status, by_save.status, reopened.documents[0].status) == ("CANCELLED", *["CONFIRMED"] * 2)


async def test_codes_with_spaces_become_one_and_lose_nothing(just_upgraded):
    api = SECOND.client(just_upgraded, "padded")

    saved = await api.do("saveDocuments", "documents { id } ignored { code }", documents=FACTS.paddedOrders)
    await api.convert(saved.documents, options={"documentDate": "2024-03-06"})

    accounts = await api.call("accounts", "nodes { code }", company="ACME")
    invoices = sorted(await api.documents(), key=lambda each: each.number)
    assert (codes(saved.ignored), await numbers(api)) == (["SAVE_IGNORED"], ["PART"])
    assert (await api.on_hand("CUP"), await api.on_hand("MUG")) == (12, 0)
    assert [each.code for each in accounts.nodes] == ["ONE", "TWO"]
    assert [(each.account, each.lines.nodes[0].item) for each in invoices] == [
        ("ONE ", "MUG "),
        ("ONE", "MUG"),
    ]


async def test_a_series_that_had_moved_in_issues_nothing_in_an_earlier_year(just_upgraded):
    api = SECOND.client(just_upgraded, "moving")

    submitted = await api.try_submit(allMatching={}, options={"documentDate": "2024-12-31"})
    await just_upgraded.work()

    batches = [await api.batch(each) for each in submitted.receipt.batches]
    assert {each.company: [problem.reason for problem in each.problems] for each in batches} == {
        "MOVED": ["NEXT_NUMBER_UNKNOWN"],
        "NEW": [],
    }


async def test_a_delivery_s_last_attempt_begins_its_history(as_dumped):
    fields = "responseStatus error"
    selection = f"""deliveries {{ nodes {{ startedAt: lastAttemptAt {fields}
        attempts {{ nodes {{ startedAt {fields} }} }} }} }}"""

    deliveries = (
        await SECOND.client(as_dumped).call("webhook", selection, id=FACTS.webhook.id)
    ).deliveries.nodes

    assert [each.pop("attempts").nodes for each in deliveries] == [[each] for each in deliveries] != []


async def test_waiting_mail_goes_out_and_stored_mail_is_unchanged(just_upgraded, inbox):
    api, mails = SECOND.client(just_upgraded), FACTS.mails
    await api.do("changeWebhook", webhookId=FACTS.webhook.id, input={"active": False})
    await make_due(just_upgraded)

    just_upgraded.start_worker(delivers=True)
    await inbox.received(3)

    async def unsent_in_april():
        wanted = {"kind": "Invoice", "unsent": True, "filter": {"dateFrom": "2024-04-01", "branch": "NORTH"}}
        return [each.id for each in (await api.call("documents", "nodes { id }", **wanted)).nodes]

    async def only_the_refused_is_left():
        return await unsent_in_april() == [mails.refused.invoiceId]

    await eventually(only_the_refused_is_left)
    assert sorted(inbox.recipients) == [
        f"{name}@buyer.example" for name in ("delayed", "queued", "unwritten")
    ]
    assert mails.delayed.sha256 in [hashlib.sha256(each).hexdigest() for each in inbox.contents]
    sent = await just_upgraded.http.get(mails.sent.url, headers=api.headers)
    assert hashlib.sha256(sent.content).hexdigest() == mails.sent.sha256
