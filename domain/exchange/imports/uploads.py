"""Keeping uploaded files on disk while they are worked on."""

from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from domain.exchange.imports.errors import NoRoom
from domain.exchange.imports.tables.table import check_file_size

# These bound the disk that one process uses.
FILES_IN_HAND = 16
FILES_ASSURED = 4  # to each tenant, however many the others have in hand


class TooManyFiles(Exception):
    def __init__(self) -> None:
        super().__init__(
            f"The server has its limit of {FILES_IN_HAND} files in hand, and {FILES_ASSURED} or more of them "
            "are this tenant's. Try again when one has ended."
        )


class Uploads:
    def __init__(self) -> None:
        self._in_hand: Counter[int] = Counter()

    @asynccontextmanager
    async def received(self, tenant_id: int, content: AsyncIterator[bytes]) -> AsyncIterator[Path]:
        """The file has no name in any folder, so not even a kill leaves it behind."""
        with self._counted(tenant_id), await stored(content) as file:
            yield Path(f"/dev/fd/{file.fileno()}")

    @contextmanager
    def _counted(self, tenant_id: int) -> Iterator[None]:
        if self._in_hand.total() >= FILES_IN_HAND and self._in_hand[tenant_id] >= FILES_ASSURED:
            raise TooManyFiles
        self._in_hand[tenant_id] += 1
        try:
            yield
        finally:
            self._in_hand[tenant_id] -= 1


async def stored(content: AsyncIterator[bytes]) -> IO[bytes]:
    try:
        with ExitStack() as on_failure:
            file = on_failure.enter_context(TemporaryFile())
            async for chunk in content:
                check_file_size(file.tell() + len(chunk))
                file.write(chunk)
            file.seek(0)  # This also flushes it.
            on_failure.pop_all()
            return file
    except OSError as error:
        raise NoRoom(error.strerror) from error
