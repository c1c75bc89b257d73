"""What the operator decides about webhooks, and when a delivery is tried again."""

import datetime as dt
from dataclasses import dataclass

from domain.webhooks.addresses import Networks

LONGEST_WAIT = dt.timedelta(hours=1)
TRIED_FOR = dt.timedelta(days=3)


@dataclass(frozen=True)
class WebhookPolicy:
    allowed_networks: Networks = ()
    backoff_seconds: float = 5
    timeout_seconds: float = 15

    @property
    def lease(self) -> dt.timedelta:
        return dt.timedelta(seconds=2 * self.timeout_seconds)

    def wait_after(self, attempts: int) -> dt.timedelta | None:
        """None once the waits add up to TRIED_FOR. Time in which no worker ran does not count."""
        wait, waited = dt.timedelta(seconds=self.backoff_seconds), dt.timedelta()
        for _ in range(attempts - 1):
            wait, waited = min(2 * wait, LONGEST_WAIT), waited + wait
        return wait if waited < TRIED_FOR else None


DEFAULT_POLICY = WebhookPolicy()
