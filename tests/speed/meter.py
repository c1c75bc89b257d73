"""Counting what the product asks of PostgreSQL."""

from contextlib import contextmanager

import pytest

from db.core.database import Database, Transaction

_ROWS_READ = """select coalesce(sum(pg_stat_get_xact_tuples_returned(oid)), 0)::bigint from pg_class
    where relnamespace = 'public'::regnamespace"""


@contextmanager
def statements():
    """The text of each statement that runs in the block, BEGIN and COMMIT aside."""
    texts = []

    def noting(fetch):
        async def note(session, text, arguments):
            texts.append(text)
            return await fetch(session, text, arguments)

        return note

    with pytest.MonkeyPatch.context() as patch:
        for session in (Database, Transaction):
            patch.setattr(session, "fetch", noting(session.fetch))
        yield texts


@contextmanager
def rows_read():
    """(table rows and index entries read, text) for each statement that runs in the block."""
    counts = []
    fetch = Transaction.fetch

    async def measure(tx, text, arguments):
        ((before,),) = await fetch(tx, _ROWS_READ, [])
        records = await fetch(tx, text, arguments)
        ((after,),) = await fetch(tx, _ROWS_READ, [])
        counts.append((after - before, text))
        return records

    async def measure_alone(db, text, arguments):
        link = await db._queries.borrow(None)
        try:
            async with link.connection.transaction():
                return await measure(Transaction(link), text, arguments)
        finally:
            db._queries.give_back(link, None)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Transaction, "fetch", measure)
        patch.setattr(Database, "fetch", measure_alone)
        yield counts
