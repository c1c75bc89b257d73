"""One accepted selection, and the date that its documents get."""

import datetime as dt
from dataclasses import dataclass, replace

from db.model import relative_days
from db.model.conditions import Match
from db.model.fields import Json
from db.model.setup import Clock
from domain.basics import checks, limits
from domain.basics.days import local_day
from domain.basics.errors import invalid
from domain.batches.submit.later_deliveries import due_days
from domain.batches.submit.preview_token import Previewed
from domain.conversions import options
from domain.conversions.filters import periods
from domain.conversions.usable import Converting
from domain.foundation.access.caller import Caller

DEFAULT_PRIORITY = 100

DATE_PATH = ("input", "selection", "options", options.DOCUMENT_DATE.key)


@dataclass(frozen=True, slots=True)
class Submission:
    """What all the batches of one submission share."""

    caller: Caller
    conversion: Converting
    clock: Clock
    key: str
    options: Json
    label: str | None = None
    priority: int = DEFAULT_PRIORITY
    run_at: dt.datetime | None = None
    total_parts: int = 1
    previewed: Previewed | None = None
    schedule_key: str | None = None

    def document_date(self, company: str | None) -> dt.date:
        run_day = local_day(self.run_at or self.clock.now, self.clock.zone(company))
        date = checks.as_date(self.options.get(options.DOCUMENT_DATE.key)) or run_day
        if (date - run_day).days > limits.DAYS_DATED_AHEAD:
            message = f"A run on {run_day} may date documents {limits.DAYS_DATED_AHEAD} days ahead at most."
            raise invalid(message, *DATE_PATH)
        return date

    def latest_source(self, company: str | None) -> dt.date:
        """The latest date that a source may have: the target's, or the preview's if that is earlier."""
        return min(self.document_date(company), self.previewed.latest if self.previewed else dt.date.max)

    def leaving_later_sources(self, match: Match) -> Match:
        latest = periods(
            match.filter.company, self.clock, lambda code: (dt.date.min, self.latest_source(code))
        )
        due = due_days(self.conversion.definition, (*match.filter.where, *match.lenient), latest)
        # A worker may look the records up on a later day, when the criteria would let in more.
        lenient = (*match.lenient, *relative_days.moving(self.conversion.definition.criteria))
        return replace(match, latest=latest, due=due, lenient=lenient, now=self.clock.now)
