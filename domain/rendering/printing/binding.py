"""Takes typst's PDFs apart, and binds their pages as a PDF/A-3b, with or without Factur-X's XML."""

import datetime as dt
import io
import zlib
from collections.abc import Callable, Iterable
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, NamedTuple, cast

from pikepdf import Array, AttachedFileSpec, Dictionary, Name, Page, Pdf, StreamDecodeLevel

from domain.rendering.printing import xmp

_SAVED_IN_MEMORY = 8 << 20


class Section(NamedTuple):
    """The pages of one sheet, or of one part of it."""

    source: Pdf  # It must stay open until its pages are copied.
    pages: list[Page]


def sections(pdf: bytes) -> list[Section]:
    """Each starts at a bookmark. A specimen comes before the first, and is left out."""
    source = Pdf.open(io.BytesIO(pdf))
    pages, starts, bookmark = list(source.pages), [], source.Root.Outlines.get("/First")
    while bookmark is not None:
        starts.append(source.pages.index(Page(bookmark.Dest[0])))
        bookmark = bookmark.get("/Next")
    return [Section(source, pages[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=True)]


def bind(parts: Iterable[Section], about: xmp.About, factur_x: Callable[[], bytes] | None = None) -> bytes:
    """The XML is written and packed before the first part is asked for, to keep the peak of memory low."""
    pdf = Pdf.new()
    if factur_x is not None:
        _attach(pdf, factur_x(), about.made_at)
    for part in parts:
        if not pdf.pages:
            pdf.Root.OutputIntents = pdf.copy_foreign(part.source.Root.OutputIntents)
        pdf.pages.extend(part.pages)
    pdf.Root.Lang = about.language
    pdf.Root.Metadata = pdf.make_stream(
        xmp.packet(about, is_factur_x=factur_x is not None), Type=Name.Metadata, Subtype=Name.XML
    )
    pdf.trailer.Info = pdf.make_indirect(Dictionary(Title=about.title, Author=about.author))
    # A large file would grow in memory beside the pages that it is written from.
    with SpooledTemporaryFile(_SAVED_IN_MEMORY) as output:
        pdf.save(
            cast(BinaryIO, output),
            min_version="1.7",
            fix_metadata_version=False,
            stream_decode_level=StreamDecodeLevel.none,
            deterministic_id=True,
        )
        del pdf
        output.seek(0)
        return output.read()


def _attach(pdf: Pdf, xml: bytes, made_at: dt.datetime) -> None:
    attachment = AttachedFileSpec(
        pdf,
        xml,
        description="Factur-X XML file",
        filename=xmp.FACTUR_X_FILE,
        mime_type="text/xml",
        mod_date=f"D:{made_at:%Y%m%d%H%M%S}Z",
        relationship=Name.Alternative,
    )
    # Saving would compress it too, but until then the PDF would hold all of it.
    attachment.get_file().obj.write(zlib.compress(xml), filter=Name.FlateDecode)
    pdf.attachments[xmp.FACTUR_X_FILE] = attachment
    pdf.Root.AF = Array([attachment.obj])
    pdf.Root.PageMode = Name.UseAttachments
