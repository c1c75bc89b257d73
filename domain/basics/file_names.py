"""Naming a file after a document or a batch."""

import re
import sqlite3

from domain.basics.spellings import without_case

_LONGEST_BYTES = 200  # File systems take 255.


def file_name(number: str, extension: str) -> str:
    """A number may hold anything, such as the slash of 2026/501."""
    stem = re.sub(r"[^\w.-]+", "-", number).encode()[:_LONGEST_BYTES].decode(errors="ignore").strip(".-")
    return f"{stem or 'document'}.{extension}"


class TakenNames:
    """Keeps apart the files of numbers such as A/1, A-1 and a-1. Past SQLite's small cache, it uses disk."""

    def __init__(self) -> None:
        # SQLite unlinks a nameless database as it opens it, so nothing outlives the process.
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE taken (path TEXT PRIMARY KEY, times INTEGER) WITHOUT ROWID")

    def take(self, folder: str, number: str, extension: str) -> str:
        """A path of its own. A repeat is "A-1 (2).pdf", which no number gives, since it has a space."""
        path = folder + file_name(number, extension)
        key = without_case(path)
        (times,) = self._db.execute("SELECT times + 1 FROM taken WHERE path = ?", [key]).fetchone() or [1]
        self._db.execute("REPLACE INTO taken VALUES (?, ?)", [key, times])
        return path if times == 1 else f"{path.removesuffix(f'.{extension}')} ({times}).{extension}"

    def close(self) -> None:
        self._db.close()
