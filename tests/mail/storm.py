"""Invoices are made and mailed while workers are killed and the mail server refuses, hangs and restarts."""

import asyncio
import random
from collections import Counter, defaultdict

from tests.mail.steps import counts
from tests.support.builders import order

QUICK = {"smtp_backoff_seconds": 0.1, "smtp_timeout_seconds": 2, "lease_seconds": 3, "log_level": "error"}
REFUSALS = {"refuse": "451 Try again later", "quota": "550 5.4.5 Daily user sending limit exceeded"}
TROUBLES = [*REFUSALS, "hang", "restart", "kill"]


class Storm:
    """Trouble comes with every so many mails that are offered, so a slow machine gets as much of it."""

    def __init__(self, site, inbox, every, seed):
        self._site, self._inbox, self._every, self._chance = site, inbox, every, random.Random(seed)
        self._workers = [self._spawn() for _ in range(2)]
        self._offered, self._coming, self._restarts = 0, [], set()
        self.troubles = Counter()
        inbox.on_data, inbox.on_taken = self._before_keeping, self._after_keeping

    def _spawn(self):
        return self._site.spawn("worker", **self._inbox.settings, **QUICK)

    async def _before_keeping(self, envelope):
        self._offered += 1
        if self._offered % self._every:
            return None
        self._coming = self._coming or self._chance.sample(TROUBLES, len(TROUBLES))
        envelope.trouble = self._coming.pop()
        self.troubles[envelope.trouble] += 1
        return REFUSALS.get(envelope.trouble)

    async def _after_keeping(self, envelope):
        """The worst moment: the mail has arrived, and the worker never learns of it."""
        match getattr(envelope, "trouble", None):
            case "hang":
                await asyncio.sleep(60)
            case "restart":
                self._inbox.stop()
                self._restarts.add(asyncio.create_task(self._start_later()))
            case "kill":
                for worker in self._workers:
                    worker.kill()
                    worker.wait()
                self._workers = [self._spawn() for _ in self._workers]

    async def _start_later(self):
        await asyncio.sleep(self._chance.uniform(0.2, 1))
        await self._inbox.start()


async def mail_through_a_storm(site, api, inbox, invoices, every, seed=1):
    """Returns the troubles that there were, and how many mails were repeats."""
    sources = [order(f"SO-{n}", accountEmail=f"buyer-{n}@buyer.example") for n in range(invoices)]
    batch = await api.submit(await api.stocked(*sources), options={"send": True})
    storm = Storm(site, inbox, every, seed)
    while (state := await counts(api, batch))[0] < invoices:
        assert state[2] == 0, "a mail has failed"
        await asyncio.sleep(0.3)

    copies, message_ids, subjects = defaultdict(set), set(), set()
    for recipient, content, message in zip(inbox.recipients, inbox.contents, inbox.messages, strict=True):
        copies[recipient].add(content)
        message_ids.add(message["Message-ID"])
        subjects.add(message["Subject"])
    assert copies.keys() == {source["accountEmail"] for source in sources}
    assert all(len(contents) == 1 for contents in copies.values()), "a repeat differs"
    assert len(message_ids) == len(subjects) == invoices
    kept = await site.sql("select recipient, content from mails")
    assert {row["recipient"]: {row["content"]} for row in kept} == copies
    return storm.troubles, len(inbox.contents) - invoices
