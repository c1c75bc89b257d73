"""The one connection to the mail server, on which the tenants take turns."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from domain.exchange.mail.server import MailServer
from domain.exchange.mail.smtp import Conversation

IDLE_SECONDS = 30  # so that mails which trickle in share a login
HANGING_SECONDS = 10


class Connection:
    def __init__(self, server: MailServer) -> None:
        self._server = server
        self._conversation = Conversation(server)
        self._next_in_line = asyncio.Lock()
        self._turn_over = asyncio.Event()
        self._turn_over.set()
        self._used_at = -math.inf

    @property
    def is_open(self) -> bool:
        return self._conversation.is_open

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Conversation]:
        """For one mail, in the order of asking and at the server's rate."""
        async with self._next_in_line:
            try:
                await asyncio.wait_for(self._turn_over.wait(), HANGING_SECONDS)
            except TimeoutError:  # the mail that hangs keeps its connection, and holds up no other tenant
                self._conversation = Conversation(self._server)
            await asyncio.sleep(self._used_at + self._server.seconds_between_mails - time.monotonic())
            conversation, self._used_at = self._conversation, time.monotonic()
            self._turn_over = turn_over = asyncio.Event()
        try:
            yield conversation
        finally:
            turn_over.set()
            if conversation is not self._conversation:
                await conversation.end()

    async def close(self, *, only_if_idle: bool = False) -> None:
        """It leaves a mail that is under way alone."""
        is_idle = time.monotonic() - self._used_at > IDLE_SECONDS
        if self._turn_over.is_set() and (is_idle or not only_if_idle):
            await self._conversation.end()
