"""A file's entries a slice at a time, each read in a thread."""

import asyncio
from typing import Generic, Self, TypeVar

from domain.exchange.imports.entries import Entry
from domain.exchange.imports.reading.reader import Reading

T = TypeVar("T")


class Slices(Generic[T]):
    """Use it with `aclosing`, so that the file is not closed or read again under a thread."""

    def __init__(self, reading: Reading[T], rows: int) -> None:
        self.reading, self._entries, self._rows = reading, iter(reading), rows
        self._upcoming: asyncio.Future[list[Entry[T]]] | None = None

    def read_ahead(self) -> asyncio.Future[list[Entry[T]]]:
        """For when PostgreSQL is about to be busy. Any sooner, it would only compete for Python's time."""
        if self._upcoming is None:
            self._upcoming = asyncio.get_running_loop().run_in_executor(None, self._read)
        return self._upcoming

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> list[Entry[T]]:
        piece = await asyncio.shield(self.read_ahead())
        self._upcoming = None
        if not piece:
            raise StopAsyncIteration
        return piece

    async def aclose(self) -> None:
        self._entries = iter(())  # for a read that has yet to begin
        if self._upcoming:
            await asyncio.gather(self._upcoming, return_exceptions=True)

    def _read(self) -> list[Entry[T]]:
        piece = []
        rows = 0
        for entry in self._entries:
            piece.append(entry)
            rows += len(entry.rows)
            if rows >= self._rows:
                break
        return piece
