"""Steps that the tests of mail share."""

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
