"""April 2024: mail, postings, and work that is left open."""

import hashlib

from domain.mail.deliver import Mailer, tenants_with_mail
from domain.outbox.pace import Pace
from domain.printing.printer import Printer
from domain.webhooks.deliver import deliver_due, queue_deliveries
from recorder import dated

from cli.settings import Settings
from tests.mail.inbox import Inbox
from tests.mail.steps import mail_of, send
from tests.postings.steps import post
from tests.support.builders import ids, schedule_input
from tests.webhooks.receiver import QUICK, Receiver, create_webhook

REPLIES = {"refused@buyer.example": "550 5.1.1 No such user", "delayed@buyer.example": "450 4.2.0 Greylisted"}


def _order(name, **fields):
    return dated(f"SO-{name.upper()}", accountName=name, accountEmail=f"{name}@buyer.example", **fields)


async def send_and_post(recorder, api):
    names = "sent", "refused", "delayed", "unwritten"
    orders = await api.stocked(*map(_order, names))
    await recorder.convert("april", {"documentIds": ids(orders)}, date="2024-04-03")
    sent, refused, delayed, unwritten = sorted(await api.documents(), key=lambda each: int(each.id))[-4:]

    inbox = await Inbox().start()
    inbox.on_rcpt = REPLIES.get
    await send(api, sent, refused, delayed)
    db = recorder.site.db
    mailer = Mailer(Printer(db), Settings(**inbox.settings).mail_server, Pace(lambda: False))
    for queue in await tenants_with_mail(db):
        await mailer.send_due(db.serving(queue.tenant_id), queue)
    inbox.stop()
    await send(api, unwritten)
    recorder.facts["mails"] = {}
    for name, invoice in zip(names, (sent, refused, delayed, unwritten), strict=True):
        mail = await mail_of(api, invoice)
        ((stored,),) = await api.site.sql("select content from mails where id = $1", int(mail.id))
        digest = stored and hashlib.sha256(stored).hexdigest()
        recorder.facts["mails"][name] = {"invoiceId": invoice.id, "url": mail.url, "sha256": digest}

    await post(api, sent)
    await post(api, refused, error="The period is locked")
    await post(api, delayed, inProgress=True)


async def leave_work_open(recorder, api):
    """A delivery that has failed once, a schedule, and a batch that is to send what it makes."""
    receiver = await Receiver().start()
    receiver.reply = b"HTTP/1.1 500 Internal Server Error\r\ncontent-length: 0\r\n\r\n"
    webhook_id, _ = await create_webhook(api, receiver.url, "DOCUMENTS_SAVED")
    queued, _ = await api.stocked(_order("queued"), _order("nightly", branch="SOUTH"))
    (endpoint,) = await queue_deliveries(recorder.site.db)
    await deliver_due(recorder.site.db, endpoint, Settings(**QUICK).webhooks, Pace(lambda: False))
    receiver.stop()
    recorder.facts["webhook"] = {"id": webhook_id}

    timing = {"cron": "0 18 29 2 *", "timeZone": "America/Los_Angeles", "label": "nightly"}
    await api.do(
        "saveSchedule", input=schedule_input(filter={"company": "ACME", "branch": "SOUTH"}, **timing)
    )
    options = {"send": True, "documentDate": "2024-04-04"}
    await recorder.submit("queued", {"documentIds": [queued.id], "options": options})
