"""From the outbox to the mail server."""

from functools import partial

from db.core.database import Database
from db.model.outbox import Outcome
from db.outbox import mail_attempts
from db.outbox.mail_attempts import Claimed, Queue
from domain.mail.server import MailServer
from domain.mail.smtp import Conversation
from domain.mail.writing import write_mails
from domain.outbox.pace import Pace
from domain.outbox.rounds import conclude, work_off
from domain.printing.printer import Printer

MAILS_IN_ROUND = 20  # One process prints them, and one connection carries them.


async def tenants_with_mail(db: Database) -> list[Queue]:
    return await db.all(mail_attempts.outstanding())


class Mailer:
    """One for each worker."""

    def __init__(self, printer: Printer, server: MailServer, pace: Pace) -> None:
        self._printer, self._server, self._pace = printer, server, pace

    async def send_due(self, db: Database, queue: Queue) -> None:
        claim = mail_attempts.claim(queue.tenant_id, MAILS_IN_ROUND, self._server.retries.lease)
        await work_off(db, claim, partial(self._round, db, queue.tenant_id), self._pace)

    async def _round(self, db: Database, tenant_id: int, claimed: list[Claimed]) -> list[bool]:
        unwritten = [mail for mail in claimed if not mail.is_written]
        failures = await write_mails(db, self._printer, self._server, tenant_id, unwritten)
        conversation, arrived = Conversation(self._server), []
        try:
            for mail in claimed:
                outcome = failures.get(mail.document_id) or await self._send(db, conversation, mail)
                arrived.append(outcome is not None and await self._record(db, mail, outcome))
        finally:
            await conversation.end()
        return arrived

    async def _send(self, db: Database, conversation: Conversation, mail: Claimed) -> Outcome | None:
        """None if the mail has been withdrawn, or another attempt has taken it over."""
        written = await db.first(mail_attempts.take_up(mail, self._server.retries.lease))
        if written is None:
            return None
        mail.leased_until = written.leased_until
        return await conversation.send(
            written.recipient,
            written.content,
            hand_over=lambda: db.first(mail_attempts.hand_over(mail)),
            take_back=lambda: db.run(mail_attempts.take_back(mail.id)),
        )

    async def _record(self, db: Database, mail: Claimed, outcome: Outcome) -> bool:
        if outcome.error is None:
            await db.run(mail_attempts.accepted(mail.id))
            return True
        retries = self._server.retries
        return await conclude(
            db, mail_attempts.TABLE, mail, outcome, retries, "mail", document_id=mail.document_id
        )
