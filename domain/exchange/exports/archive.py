"""Writing a ZIP file as a stream. zipfile keeps every entry in memory, and a batch may have millions."""

import datetime as dt
import struct
import zlib
from collections.abc import Iterator
from typing import IO

_VERSION, _UTF_8_NAMES, _STORED, _DEFLATED = 45, 0x800, 0, 8
_MAX_16, _MAX_32 = 0xFFFF, 0xFFFFFFFF
_READ_BYTES = 1 << 16
_LARGE_PDF_BYTES = 1 << 20  # It is compressed already, and packing it would hold it twice more.


class Archive:
    """Gives the bytes to send. The table of contents waits in `spool`. Past 65,534 files, it is ZIP64."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._offset = self._count = 0

    def entry(self, name: str, day: dt.date, content: bytes) -> list[bytes]:
        method = _STORED if name.endswith(".pdf") and len(content) > _LARGE_PDF_BYTES else _DEFLATED
        packed = content if method == _STORED else zlib.compress(content, wbits=-zlib.MAX_WBITS)
        title = name.encode()
        year = min(max(day.year - 1980, 0), 127)  # all that the format can say
        facts = struct.pack(
            "<5H3IH",
            *(_VERSION, _UTF_8_NAMES, method, 0, year << 9 | day.month << 5 | day.day),
            *(zlib.crc32(content), len(packed), len(content), len(title)),
        )
        far = struct.pack("<2HQ", 1, 8, self._offset) if self._offset >= _MAX_32 else b""
        # It is made on Unix, since unzip ignores the UTF-8 flag of a name that is made on DOS.
        origin = struct.pack("<2B", _VERSION, 3)
        place = struct.pack("<4H2I", len(far), 0, 0, 0, 0o100644 << 16, min(self._offset, _MAX_32))
        self._spool.write(b"PK\1\2" + origin + facts + place + title + far)
        head = b"PK\3\4" + facts + b"\0\0" + title
        self._offset += len(head) + len(packed)
        self._count += 1
        return [head, packed] if method == _STORED else [head + packed]

    def ending(self) -> Iterator[bytes]:
        count, size, start = self._count, self._spool.tell(), self._offset
        self._spool.seek(0)
        while chunk := self._spool.read(_READ_BYTES):
            yield chunk
        if count >= _MAX_16 or max(size, start) >= _MAX_32:
            yield struct.pack(
                "<4sQ2H2I4Q", b"PK\6\6", 44, _VERSION, _VERSION, 0, 0, count, count, size, start
            )
            yield struct.pack("<4sIQI", b"PK\6\7", 0, start + size, 1)
        count, size, start = min(count, _MAX_16), min(size, _MAX_32), min(start, _MAX_32)
        yield struct.pack("<4s4H2IH", b"PK\5\6", 0, 0, count, count, size, start, 0)
