"""Which documents a file holds, so that a client can tell whether two files share one."""

from collections.abc import Iterator

import orjson

from domain.basics.digests import digest
from domain.documents.saving.inputs import DocumentInput
from domain.exchange.imports.entries import Entry


def listed(entries: Iterator[Entry[DocumentInput]]) -> Iterator[bytes]:
    """A JSON line for each. Its last member is equal wherever the document has the same lines."""
    for entry in entries:
        if entry.name:
            lines = [dict(enumerate((x.item, x.quantity, x.unit_price, x.amount))) for x in entry.lines]
            member = [*entry.place, entry.name, digest(lines).hex()[:16]]
            yield orjson.dumps(member, option=orjson.OPT_APPEND_NEWLINE)
