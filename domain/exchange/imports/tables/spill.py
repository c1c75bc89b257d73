"""Rows kept in a temporary file, so that a document's rows come together in bounded memory."""

import marshal
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter

from domain.exchange.imports.errors import NoRoom
from domain.exchange.imports.values.cells import Row

Key = tuple[str, str]  # a document's number and its scope; the scope is "" if the row does not give it all

_RUN_ROWS = 100


class Spill:
    """Stores runs of adjacent rows that share a key. Any one thread at a time may use it."""

    def __init__(self) -> None:
        # SQLite unlinks a nameless database as it opens it, so nothing outlives the process.
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE runs (id INTEGER PRIMARY KEY, name TEXT, scope TEXT, rows BLOB)")

    def fill(self, rows: Iterable[tuple[Key, Row]]) -> int:
        """Takes all the rows, and returns the number of groups."""
        try:
            return self._store(rows)
        except sqlite3.OperationalError as error:
            # A spent quota is an I/O error. The low byte is the code without its detail.
            if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise NoRoom(error) from error
            raise

    def _store(self, rows: Iterable[tuple[Key, Row]]) -> int:
        self._db.executemany("INSERT INTO runs (name, scope, rows) VALUES (?, ?, ?)", _runs(rows))
        # A row without a scope may belong to any namesake, so none of them may go on without it.
        self._db.execute("UPDATE runs SET scope = '' WHERE name IN (SELECT name FROM runs WHERE scope = '')")
        self._db.execute("CREATE INDEX runs_by_key ON runs (name, scope)")
        self._db.execute("CREATE TABLE starts (id INTEGER PRIMARY KEY)")
        return self._db.execute("INSERT INTO starts SELECT min(id) FROM runs GROUP BY name, scope").rowcount

    def groups(self, max_rows: int, max_bytes: int) -> Iterator[tuple[list[Row], bool]]:
        """Each key's rows in order of first appearance, and whether they are all there."""
        runs = self._db.execute(
            "SELECT starts.id, run.rows FROM starts CROSS JOIN runs AS first USING (id) "
            "CROSS JOIN runs AS run ON run.name = first.name AND run.scope = first.scope "
            "ORDER BY starts.id, run.id"
        )
        for _, group in groupby(runs, itemgetter(0)):
            rows: list[Row] = []
            size = 0
            for _, packed in group:
                rows += marshal.loads(packed)
                size += len(packed)
                if len(rows) > max_rows or size > max_bytes:
                    yield rows, False
                    break
            else:
                yield rows, True

    def close(self) -> None:
        self._db.close()


def _runs(rows: Iterable[tuple[Key, Row]]) -> Iterator[tuple[str, str, bytes]]:
    for (name, scope), adjacent in groupby(rows, itemgetter(0)):
        while run := [row for _, row in islice(adjacent, _RUN_ROWS)]:
            yield name, scope, marshal.dumps(run)
