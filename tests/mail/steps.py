"""Steps that the tests of mail share."""

import asyncio

from cli.settings import Settings
from domain.exchange.mail.deliver import Mailer
from domain.foundation.outbox.pace import Pace
from domain.rendering.printing.printer import Printer
from tests.documents.steps import void
from tests.invoicing.steps import invoiced
from tests.support.builders import ids, order

MAIL = "id status recipient messageId error attemptCount sentAt url attachmentUrl"


async def an_invoice(api, **fields):
    return (await invoiced(api, order("SO-1", **{"accountEmail": "ap@buyer.example"} | fields)))[0]


async def send(api, *documents, **arguments):
    await api.do("sendDocuments", documentIds=ids(documents), **arguments)


async def mail_of(api, document):
    return (await api.call("document", f"mail {{ {MAIL} }}", id=document.id)).mail


async def counts(api, batch):
    return tuple(
        (await api.call("batch", "mailCounts { sent waiting failed }", id=batch.id)).mailCounts.values()
    )


async def void_errors(api, document):
    return (await void(api, document)).errors


async def make_due(site):
    await site.sql("update mails set next_attempt_at = now() where next_attempt_at is not null")
    await site.sql("update mail_server set paused_until = now()")


async def post_due(site, **settings):
    """Attempts every mail that is due, as a worker would."""
    mailer = Mailer(site.worker, Printer(site.db), Settings(**settings).mail_server, Pace(lambda: False))
    queues = await mailer.due_queues(site.db)
    await asyncio.gather(*(mailer.send_due(site.db.serving(each.tenant_id), each) for each in queues))
    await mailer.close()
