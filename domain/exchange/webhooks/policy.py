"""What the operator decides about webhooks."""

import datetime as dt
from dataclasses import dataclass
from http import HTTPStatus

from db.model.outbox import Outcome
from domain.exchange.webhooks.addresses import Networks
from domain.foundation.outbox.retries import Retries

_UNDER_LOAD = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)


@dataclass(frozen=True)
class WebhookPolicy(Retries):
    allowed_networks: Networks = ()

    def pause(self, outcome: Outcome) -> dt.timedelta | None:
        """For the whole endpoint. It does not grow, or one failing delivery would hold up all others."""
        status = outcome.response_status
        if status in _UNDER_LOAD or (status == HTTPStatus.SERVICE_UNAVAILABLE and outcome.retry_after):
            return outcome.retry_after or dt.timedelta(seconds=self.backoff_seconds)
        return None


DEFAULT_POLICY = WebhookPolicy()
