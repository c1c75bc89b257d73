"""A server that refuses the sender makes the queue wait, and one connection carries all mail."""

import datetime as dt
import itertools
import time
from dataclasses import replace

import pytest

from domain.exchange.mail import replies
from tests.mail.steps import an_invoice, counts, mail_of, make_due, send
from tests.support.builders import orders

OF_THE_SENDER = [
    ("on_mail", "550 5.7.1 Sender address not allowed"),
    ("on_mail", "421 4.7.0 Try again later"),
    ("on_rcpt", "550 5.4.5 Daily user sending limit exceeded"),
    ("on_rcpt", "454 Throttling failure: Maximum sending rate exceeded"),
    ("on_data", "554 5.2.0 STOREDRV.Submission.Exception:SendAsDeniedException"),
    ("on_data", "554 5.2.2 mailbox full"),
    ("on_data", "554 Message rejected: Email address is not verified."),
]


async def queued(api, count):
    sources = await api.stocked(*orders(count, accountEmail="ap@buyer.example"))
    return await api.convert(sources, options={"send": True})


async def pause_seconds(site):
    (row,) = await site.sql("select paused_until - held_until as pause from mail_server")
    return row["pause"].total_seconds()


@pytest.mark.parametrize(("step", "reply"), OF_THE_SENDER)
async def test_a_refusal_of_the_sender_fails_no_mail(site, api, inbox, post, step, reply):
    batch = await queued(api, 3)
    setattr(inbox, step, lambda subject: reply)
    await post()
    await post()
    assert (await counts(api, batch), inbox.connections) == ((0, 3, 0), 1)
    listed = await api.call("batch", "mails { nodes { error attemptCount nextAttemptAt } }", id=batch.id)
    tried, *others = listed.mails.nodes
    assert reply[4:] in tried.error
    for mail in others:
        assert mail.error == "It waits because an earlier mail could not be sent. It is tried after a pause."
        assert mail.attemptCount == 0
        assert dt.datetime.fromisoformat(mail.nextAttemptAt) > dt.datetime.now(dt.UTC)

    setattr(inbox, step, lambda subject: None)
    await make_due(site)
    await post()
    assert (await counts(api, batch), inbox.connections) == ((3, 0, 0), 2)


async def test_the_pause_doubles_for_all_tenants_and_outlasts_any_number_of_attempts(site, api, inbox, post):
    invoice = await an_invoice(api)
    await send(api, invoice)
    other = await site.tenant("other")
    batch = await queued(other, 1)
    await site.sql("update mails set attempt_count = 1000")
    inbox.on_mail = lambda address: "421 Slow down"
    pauses = []
    for _ in range(7):
        await make_due(site)
        await post()
        pauses.append(await pause_seconds(site))
    assert (pauses, inbox.connections) == ([30, 60, 120, 240, 480, 900, 900], 7)
    assert ((await mail_of(api, invoice)).status, await counts(other, batch)) == ("PENDING", (0, 1, 0))

    await send(api, invoice)
    await post()
    assert (await pause_seconds(site), inbox.connections) == (30, 7)

    inbox.on_mail = lambda address: "421 Slow down" if inbox.contents else None
    await make_due(site)
    await post()
    assert (len(inbox.contents), await pause_seconds(site)) == (1, 30)


async def test_a_mail_whose_content_is_always_refused_does_not_block_the_others(site, api, inbox, post):
    batch = await queued(api, 2)
    inbox.on_data = lambda envelope: "554 5.7.1 Spam" if b"INV-000001" in envelope.content else None
    await post()
    await site.sql("update mail_server set paused_until = now()")
    await post()
    assert await counts(api, batch) == (1, 1, 0)
    for _ in range(3):
        await make_due(site)
        await post()
    assert await pause_seconds(site) == 30


async def test_refused_recipients_cost_no_further_login(api, inbox, post):
    batch = await queued(api, 25)
    answers = itertools.cycle(["550 5.1.1 Unknown", "450 4.2.0 Greylisted", None, None, None])
    inbox.on_rcpt = lambda address: next(answers)
    await post()
    assert (await counts(api, batch), inbox.connections) == ((15, 5, 5), 1)


async def test_all_workers_and_tenants_share_one_connection(site, api, inbox):
    for client in (api, await site.tenant("other")):
        await queued(client, 4)
    for name in ("one", "two", "three"):
        site.start_worker(replace(site.worker, name=name), delivers=True)
    await inbox.received(8)
    assert (inbox.connections, len(inbox.contents)) == (1, 8)


async def test_the_rate_holds_across_tenants(site, api, inbox, post):
    for client in (api, await site.tenant("other")):
        await queued(client, 2)
    inbox.on_rcpt = lambda address: "451 Later"
    await post()  # so that they are printed, and only the rate takes time
    inbox.on_rcpt = lambda address: None
    await make_due(site)
    started = time.monotonic()
    await post(smtp_mails_per_minute=200)
    assert (len(inbox.contents), time.monotonic() - started >= 3 * 0.3) == (4, True)


@pytest.mark.parametrize(
    ("reply", "is_the_recipients"),
    [
        ("550 5.1.1 <sender@x.example>: Recipient address rejected: User unknown in relay table", True),
        ("550 #5.1.0 Address rejected.", True),
        ("550 5.1.10 RESOLVER.ADR.RecipientNotFound", True),
        ("552 5.2.2 The recipient's inbox is over quota", True),
        ("550 No such user", True),
        ("550 5.1.0 <a@x.example>: Sender address rejected: User unknown", False),
        ("553 5.1.8 Domain does not exist", False),
        ("550 5.1.90 You have reached your daily limit for message recipients", False),
        ("554 5.2.2 mailbox full", False),
        ("554 5.7.1 <b@y.example>: Relay access denied", False),
        ("550 Relaying denied", False),
        ("550 Recipient address rejected: Email Sending Quota Exceeded", False),
        ("530 Authentication required", False),
        ("451 4.3.0 Temporary system problem", False),
    ],
)
def test_whom_a_reply_to_rcpt_is_about(reply, is_the_recipients):
    assert replies.is_about_recipient(int(reply[:3]), reply[4:]) == is_the_recipients
