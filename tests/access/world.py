"""One of everything that the API can show, made in one company and branch."""

import datetime as dt
from dataclasses import dataclass
from email.message import EmailMessage
from typing import Any

import pytest

from db.model.access import Grant
from db.model.codes import Role
from domain.exchange.webhooks.deliver import queue_deliveries
from domain.foundation.access import oidc_users
from tests.e_invoices.parties import BUYER, SELLER
from tests.imports.uploading import upload
from tests.invoicing.steps import CREDITING
from tests.support.builders import BRANCH, COMPANY, PRINTING, SCHEDULED_INVOICING, line, order, pick

# No worker runs, so nothing is ever sent to a world's webhook or mail server.
_MAIL_SERVER = {"smtp_url": "smtp://127.0.0.1:32000", "smtp_sender": "invoices@operator.example"}
ALLOWS_ITS_WEBHOOK = pytest.mark.parametrize(
    "settings", [{"webhook_allowed_networks": "127.0.0.1/32", **_MAIL_SERVER}], ids=[""]
)


@dataclass
class World:
    name: str
    company: str
    branch: str
    conversion: str
    printing: str
    free: Any  # orders: one that nothing has touched, one to delete, one that `queued` holds
    spare: Any
    held: Any
    invoice: Any
    sent: Any  # another invoice, which has been e-mailed
    failed: Any  # batches: one that made `invoice` and failed a line, and three open ones
    queued: Any
    paused: Any
    doomed: Any
    batch_line: str
    print_url: str
    admin_id: str
    key_id: str
    oidc_user_id: str
    webhook: Any
    repriced: Any  # the order of `sent`, with a billed difference
    credit_note: Any  # of part of `sent`

    @property
    def place(self):
        return {"company": self.company, "branch": self.branch}

    @property
    def item(self):
        return f"{self.name}-item"


async def make_world(
    admin,
    name,
    *,
    company=COMPANY,
    branch=BRANCH,
    conversion=SCHEDULED_INVOICING,
    printing=PRINTING,
    document_text="ordinary",
    work_text="ordinary",
):
    """`document_text` is written all over its documents, and `work_text` on everything else."""
    site, item, place = admin.site, f"{name}-item", {"company": company, "branch": branch}
    texts = {"account": document_text, "accountName": document_text, "attributes": {"route": document_text}}
    texts = BUYER | texts | {"currency": SELLER["currency"]}
    await admin.do("saveCompany", input={"code": company, **SELLER})
    await admin.do("saveCompany", input={"code": f"{name}-unused", "addBranches": [f"{name}-unused"]})
    await admin.do("saveAccounts", accounts=[{"company": company, "code": f"{name}-account"}])
    await admin.do("saveItemRates", rates=[{"company": company, "item": f"{name}-rated", "taxPercent": "7"}])
    rate = {"company": company, "currency": "USD", "month": "2020-01-01", "rate": "0.9"}
    await admin.do("saveExchangeRates", rates=[rate])
    items = [item, f"{document_text}-unstocked", *[item] * 6]
    endpoint = {"url": f"{site.url}/hook", "eventTypes": ["DOCUMENTS_CREATED"], "label": work_text}
    webhook = (await admin.do("createWebhook", "webhook { id }", input=endpoint)).webhook
    await admin.stock(**place, **{item: 1_000})
    sold, short, mailed, free, spare, held, *waiting = await admin.save(
        *(
            order(f"{name}-{n}", line(item=each, description=document_text), **place, **texts)
            for n, each in enumerate(items)
        )
    )

    async def submit(*records):
        key = f"{work_text}-{records[0].id}"
        return await admin.submit(records, conversion=conversion, label=work_text, key=key)

    failed = await submit(sold, short, mailed)
    await site.work()
    queued, paused, doomed = [await submit(each) for each in (held, *waiting)]
    for batch in (queued, paused, doomed):  # so that making another world does not run them
        await admin.do("pauseBatch", batchId=batch.id)
    invoice, _, sent = (each.resultDocument for each in await admin.lines(failed))
    await admin.do(
        "recordPostings", postings=[{"documentId": sent.id, "system": "erp", "error": document_text}]
    )
    repriced = order(mailed.number, line(item=item, price=3, description=document_text), **place, **texts)
    await admin.save(repriced)
    sent_line = (await admin.call("document", "lines { nodes { id } }", id=sent.id)).lines.nodes[0]
    crediting = await admin.convert(lines=[pick(sent_line, 1)], conversion=CREDITING, label=work_text)
    await admin.call("postingBacklogs", "unposted", company=company)

    schedule = {"key": name, "conversion": conversion, "cron": "0 0 29 2 *", "label": work_text}
    await admin.do("saveSchedule", input=schedule | {"filter": place})
    fixed = [("set", f"{field}={value}") for field, value in place.items()]
    await upload(admin, "item,onHand\n", ("saveLayout", name), to="stock", constants=fixed)
    printed = await admin.do("printDocuments", "url", conversion=printing, documentIds=[invoice.id])
    await queue_deliveries(site.db)
    return World(
        *(name, company, branch, conversion, printing, free, spare, held, invoice),
        await _as_if_sent(admin, sent, document_text),
        *(failed, queued, paused, doomed),
        batch_line=(await admin.lines(doomed))[0].id,
        print_url=printed.url,
        admin_id=(await admin.call("viewer", "user { id }")).user.id,
        key_id=(await site.user(admin, name=work_text)).key_id,
        oidc_user_id=await _oidc_user(admin, work_text),
        webhook=await admin.call("webhook", "id url deliveries { nodes { id } }", id=webhook.id),
        repriced=mailed,
        credit_note=(await admin.lines(crediting))[0].resultDocument,
    )


async def _as_if_sent(admin, invoice, text):
    message = EmailMessage()
    message.add_attachment(text.encode(), "application", "pdf", filename="invoice.pdf")
    await admin.site.sql(
        """insert into mails (tenant_id, document_id, batch_id, status, recipient, content, handovers)
        select tenant_id, id, batch_id, 'DELIVERED', $2, $3, 1 from documents where id = $1""",
        *(int(invoice.id), f"{text}@buyer.example", message.as_bytes()),
    )
    return await admin.call("document", "id mail { id }", id=invoice.id)


async def _oidc_user(admin, name):
    tenant, now = await admin.call("tenant", "name"), dt.datetime.now(dt.UTC)
    seen = oidc_users.TokenUser(tenant.name, oidc_users.identity("issuer", name), name, now)
    return (await oidc_users.admit(admin.site.db, seen, Grant(Role.VIEWER), now)).credential_id
