"""How one attempt at a webhook or an e-mail has ended."""

import datetime as dt
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Outcome:
    response_status: int | None = None
    error: str | None = None
    retry_after: dt.timedelta | None = None
    is_final: bool = False  # the same attempt would fail again
    is_endless: bool = False  # no number of such failures ends the delivery
