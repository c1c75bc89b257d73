import datetime as dt
import io
import zipfile

import pytest

from domain.exchange.exports.archive import Archive

DAY = dt.date(2026, 3, 5)


def written(entries):
    archive = Archive(io.BytesIO())
    return zipfile.ZipFile(
        io.BytesIO(
            b"".join([*(piece for each in entries for piece in archive.entry(*each)), *archive.ending()])
        )
    )


@pytest.mark.parametrize("count", [0, 3, 65_535])
def test_every_file_is_read_back(count):
    opened = written((f"Nº{n}.xml", DAY, b"%d" % n) for n in range(count))

    assert opened.namelist() == [f"Nº{n}.xml" for n in range(count)]
    assert [opened.read(name) for name in opened.namelist()[-3:]] == [b"%d" % n for n in range(count)][-3:]


def test_a_large_pdf_is_read_back_between_others():
    files = {"1.xml": b"before", "2.pdf": b"%PDF" * 300_000, "3.pdf": b"after"}
    opened = written((name, DAY, content) for name, content in files.items())

    assert {name: opened.read(name) for name in opened.namelist()} == files


def test_a_file_has_its_document_s_date_as_far_as_zip_can_say_it():
    opened = written((str(year), DAY.replace(year=year), b"") for year in (1900, 2026, 2999))

    assert [each.date_time[:3] for each in opened.infolist()] == [(1980, 3, 5), (2026, 3, 5), (2107, 3, 5)]


def test_a_file_past_four_gigabytes_is_found(tmp_path):
    archive, path = Archive(io.BytesIO()), tmp_path / "sparse.zip"
    with path.open("wb") as file:
        file.writelines(archive.entry("near", DAY, b"first"))
        archive._offset = file.seek(5 << 30)
        file.writelines([*archive.entry("far", DAY, b"last"), *archive.ending()])

    with zipfile.ZipFile(path) as opened:
        assert [opened.read(name) for name in ("near", "far")] == [b"first", b"last"]
