"""From the outbox to the mail server."""

import datetime as dt

import structlog

from db.core.database import Database
from db.model.batches import Worker
from db.model.outbox import Outcome
from db.outbox import mail_attempts, mail_server
from db.outbox.mail_attempts import Claimed, Queue
from domain.basics import address_lists
from domain.exchange.mail.addresses import Unsendable
from domain.exchange.mail.connection import Connection
from domain.exchange.mail.recipients import recipients_of
from domain.exchange.mail.server import MailServer
from domain.exchange.mail.smtp import Conversation, Outage
from domain.exchange.mail.writing import write_mails
from domain.foundation.outbox.pace import Pace
from domain.foundation.outbox.retries import conclude
from domain.rendering.printing.printer import Printer

MAILS_IN_ROUND = 20  # One process prints them.
LONGEST_PAUSE = dt.timedelta(minutes=15)

_READDRESSED = Outcome(
    error="It may have arrived, and its address has changed since. Resend it to use the present one.",
    is_final=True,
)

log = structlog.get_logger()


class Mailer:
    """Each worker has one, and only the one that holds the lease on the mail server sends."""

    def __init__(self, worker: Worker, printer: Printer, server: MailServer, pace: Pace) -> None:
        self._worker, self._printer, self._server, self._pace = worker, printer, server, pace
        self._connection = Connection(server)
        self._may_send = False
        self._outages = 0  # in a row
        self._queues_in_hand = 0

    async def due_queues(self, db: Database) -> list[Queue]:
        """Being polled, it also keeps the lease for as long as there is mail or a connection."""
        is_resting = not self._queues_in_hand
        if is_resting:
            await self._connection.close(only_if_idle=True)
        queues = await db.all(mail_attempts.outstanding())
        if is_resting and not queues and not self._connection.is_open:
            return []
        outages = await db.first(mail_server.hold(self._worker.name, self._worker.lease))
        if outages is None:
            self._may_send = False
            await self._connection.close()
        elif is_resting:  # otherwise an outage may have begun since the database answered
            self._may_send, self._outages = True, outages
        return queues if self._may_send else []

    async def send_due(self, db: Database, queue: Queue) -> None:
        claim = mail_attempts.claim(queue.tenant_id, MAILS_IN_ROUND, self._server.retries.lease)
        self._queues_in_hand += 1
        try:
            while self._may_send and (claimed := await db.all(claim)):
                await self._round(db, queue.tenant_id, claimed)
                await self._pace.rest_after(db.tenant, len(claimed))
        finally:
            self._queues_in_hand -= 1

    async def close(self) -> None:
        await self._connection.close()

    async def _round(self, db: Database, tenant_id: int, claimed: list[Claimed]) -> None:
        unwritten = [mail for mail in claimed if not mail.is_written]
        failures = await write_mails(db, self._printer, self._server, tenant_id, unwritten)
        for mail in claimed:
            if failure := failures.get(mail.document_id):
                await self._record(db, mail, failure)
            elif not (self._may_send and await self._attempt(db, mail)):
                await db.run(mail_attempts.put_back(mail))

    async def _attempt(self, db: Database, mail: Claimed) -> bool:
        """Returns whether it has an outcome."""
        async with self._connection.turn() as conversation:
            outcome = await self._send(db, conversation, mail) if self._may_send else None
            if isinstance(outcome, Outage):
                await self._pause(db, mail, outcome)
        if outcome:
            await self._record(db, mail, outcome)
        return outcome is not None

    async def _send(self, db: Database, conversation: Conversation, mail: Claimed) -> Outcome | None:
        """None if the mail has been withdrawn or taken over, or must be written anew."""
        written = await db.first(mail_attempts.take_up(mail, self._server.retries.lease))
        if written is None:
            return None
        mail.leased_until = written.leased_until
        if await _present_recipients(db, mail) != written.recipient:
            if written.handovers:
                return _READDRESSED
            await db.run(mail_attempts.discard_content(mail))
            return None
        return await conversation.send(
            address_lists.split(written.recipient),
            written.content,
            hand_over=lambda: db.first(mail_attempts.hand_over(mail)),
            take_back=lambda: db.run(mail_attempts.take_back(mail.id)),
        )

    async def _pause(self, db: Database, mail: Claimed, outage: Outage) -> None:
        # A refusal that this mail has met before may be of it alone, so the others wait no longer for it.
        is_repeat = outage.response_status == mail.response_status and (mail.response_status or 0) >= 500
        self._outages = max(self._outages + (not is_repeat), 1)
        self._may_send = False
        log.warning("mail_server_unusable", cause=outage.error)
        retries = self._server.retries
        wait = min(retries.wait_after(self._outages) or LONGEST_PAUSE, LONGEST_PAUSE)
        await db.run(
            mail_server.pause(self._outages, wait, min(wait, dt.timedelta(seconds=retries.backoff_seconds)))
        )

    async def _record(self, db: Database, mail: Claimed, outcome: Outcome) -> None:
        if outcome.error:
            if outcome.is_final and outcome.response_status:
                await db.run(mail_attempts.note_refusal(mail.id))
            retries = self._server.retries
            await conclude(
                db, mail_attempts.TABLE, mail, outcome, retries, "mail", document_id=mail.document_id
            )
            return
        await db.run(mail_attempts.accepted(mail.id))
        if self._outages and self._may_send:
            self._outages = 0
            await db.run(mail_server.recovered())


async def _present_recipients(db: Database, mail: Claimed) -> str | None:
    addressing = await db.first(mail_attempts.addressing([mail.id]))
    try:
        return recipients_of(addressing) if addressing else None
    except Unsendable:
        return None
