"""What version 0.2.0 had closed, deleted, sent or begun stays so."""

import csv
import hashlib
import io
import json

import pytest

from tests.books.steps import period_texts
from tests.imports.uploading import upload
from tests.invoicing.steps import set_account, set_company
from tests.mail.steps import make_due
from tests.support.builders import codes
from tests.support.site import eventually
from tests.upgrade.release import SECOND
from tests.upgrade.steps import released_part

FACTS = SECOND.facts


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


async def numbers(api):
    return sorted(each.number for each in await api.documents("SalesOrder"))


async def test_the_closed_period_keeps_its_files_whatever_is_set_later(as_dumped):
    api = SECOND.client(as_dumped)
    await set_company(api, name="Other Ltd", currency="EUR", language="de", revenueAccount="8400")
    await set_account(api, "LATE", language="de")

    now = await period_texts(api, **FACTS.march)

    assert now.keys() == FACTS.files.keys()
    for name, text in FACTS.files.items():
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
    assert (await numbers(api), await numbers(shops)) == (before, [])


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
