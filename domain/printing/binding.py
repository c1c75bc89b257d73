"""Takes typst's PDFs apart, and binds their pages as a PDF/A-3b, with or without Factur-X's XML."""

import datetime as dt
import io
from collections.abc import Sequence
from typing import NamedTuple

from pikepdf import Array, AttachedFileSpec, Dictionary, Name, Page, Pdf, StreamDecodeLevel

from domain.printing import xmp


class Section(NamedTuple):
    """The pages of one sheet, or of one part of it."""

    source: Pdf  # Pages are copied from it as late as when they are saved.
    pages: list[Page]


def sections(pdf: bytes) -> list[Section]:
    """Each starts at a bookmark. A specimen comes before the first, and is left out."""
    source = Pdf.open(io.BytesIO(pdf))
    pages, starts, bookmark = list(source.pages), [], source.Root.Outlines.get("/First")
    while bookmark is not None:
        starts.append(source.pages.index(Page(bookmark.Dest[0])))
        bookmark = bookmark.get("/Next")
    return [Section(source, pages[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=True)]


def bind(parts: Sequence[Section], about: xmp.About, factur_x: bytes | None = None) -> bytes:
    pdf, now = Pdf.new(), dt.datetime.now(dt.UTC)
    for part in parts:
        pdf.pages.extend(part.pages)
    pdf.Root.OutputIntents = pdf.copy_foreign(parts[0].source.Root.OutputIntents)
    pdf.Root.Lang = about.language
    pdf.Root.Metadata = pdf.make_stream(
        xmp.packet(about, now, is_factur_x=factur_x is not None), Type=Name.Metadata, Subtype=Name.XML
    )
    pdf.trailer.Info = pdf.make_indirect(Dictionary(Title=about.title, Author=about.author))
    if factur_x is not None:
        _attach(pdf, factur_x, now)
    output = io.BytesIO()
    pdf.save(
        output, min_version="1.7", fix_metadata_version=False, stream_decode_level=StreamDecodeLevel.none
    )
    return output.getvalue()


def _attach(pdf: Pdf, xml: bytes, now: dt.datetime) -> None:
    attachment = AttachedFileSpec(
        pdf,
        xml,
        description="Factur-X XML file",
        filename=xmp.FACTUR_X_FILE,
        mime_type="text/xml",
        mod_date=f"D:{now:%Y%m%d%H%M%S}Z",
        relationship=Name.Alternative,
    )
    pdf.attachments[xmp.FACTUR_X_FILE] = attachment
    pdf.Root.AF = Array([attachment.obj])
    pdf.Root.PageMode = Name.UseAttachments
