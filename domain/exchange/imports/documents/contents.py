"""Which documents a file holds, so that a client can tell whether two files share one."""

from collections.abc import Iterator
from operator import attrgetter

import orjson

from db.model.documents import MONEY_FIELDS
from domain.basics.digests import digest
from domain.documents.saving.inputs import DocumentInput
from domain.exchange.imports.entries import Entry

_marks = attrgetter("item", "quantity", *MONEY_FIELDS)


def listed(entries: Iterator[Entry[DocumentInput]]) -> Iterator[bytes]:
    """A JSON line for each. Its last member is equal wherever the document has the same lines."""
    for entry in entries:
        if entry.name:
            lines = [dict(enumerate(_marks(line))) for line in entry.lines]
            member = [*entry.place, entry.name, digest(lines).hex()[:16]]
            yield orjson.dumps(member, option=orjson.OPT_APPEND_NEWLINE)
