"""The made document with the latest date."""

import datetime as dt
from typing import NamedTuple

from db import tables
from db.core.statement import Compiled, Statement
from db.model.access import Reach
from db.model.codes import DocumentStatus
from db.model.conditions import DocumentFilter, Match
from db.search import finding

_document = tables.documents.c


class Dated(NamedTuple):
    number: str
    date: dt.date


def dated_after(reach: Reach, company: str, kind: str, day: dt.date) -> Statement[Dated]:
    """Reads only what is dated after that day, which is usually nothing."""
    later = Match(DocumentFilter(company, date_from=day + dt.timedelta(days=1)))
    stands = _document.batch_id.is_not(None), _document.status != DocumentStatus.VOID
    found = finding.of_kind(reach, kind, later, *stands)
    query = found.select(_document.number, _document.date).order_by(found.date.desc(), found.id.desc())
    return Compiled(query.limit(1))(**reach.values).returning(Dated)
