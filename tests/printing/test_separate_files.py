"""A PDF/A of each document, though many are typeset together."""

import io
import re
from dataclasses import replace

import pypdfium2
from lxml import etree
from pypdf import PdfReader

from domain.rendering.printing import pdfs
from domain.rendering.printing.pieces import PIECE_SIZE
from domain.rendering.printing.protocol import Printable
from tests.printing.samples import (
    BUYER,
    SELLER,
    UNDRAWABLE,
    invoice,
    line,
    long_invoice,
    priced,
    whole_invoice,
)


def separate(*documents):
    return pdfs.make_separate_pdfs("invoice", list(map(Printable, documents)), {})


def pixels(pdf):
    return [bytes(page.render().buffer) for page in pypdfium2.PdfDocument(pdf)]


def characters_in_fonts(pdf):
    """Of each font, in the order in which it lists them."""
    fonts = PdfReader(io.BytesIO(pdf)).pages[0]["/Resources"]["/Font"].values()
    lists = (font["/ToUnicode"].get_data().decode().partition("beginbfchar")[2] for font in fonts)
    return ["".join(chr(int(code, 16)) for code in re.findall(r"> <(\w{4})>", each)) for each in lists]


def test_each_is_archival_and_whole_unless_it_cannot_be_drawn():
    short, refused, long = separate(
        invoice(), invoice(number="INV-2", note=UNDRAWABLE), long_invoice(PIECE_SIZE + 50)
    )

    assert "INV-2 has letters that no installed font can draw" in str(refused)
    for pdf, count in [(short, 1), (long, PIECE_SIZE + 50)]:
        reader = PdfReader(io.BytesIO(pdf), strict=True)
        assert (reader.xmp_metadata.pdfaid_part, reader.xmp_metadata.pdfaid_conformance) == ("3", "B")
        assert "/OutputIntents" in reader.root_object
        assert "".join(page.extract_text() for page in reader.pages).count("BOLT-") == count


def test_each_looks_as_it_would_alone():
    documents = [
        whole_invoice(language="de"),
        long_invoice(40, number="INV-2", status="VOID"),
        invoice(number="INV-3", note="Ελλάδα"),
        priced(number="INV-4"),
        priced(number="INV-5"),
        long_invoice(80, number="INV-6"),
    ]
    for document, pdf in zip(documents, separate(*documents), strict=True):
        assert pixels(pdf) == pixels(pdfs.make_pdf("invoice", [document]))


def test_a_file_tells_nothing_of_the_words_in_another():
    def own_file(*others):
        return separate(*(priced(buyer=replace(BUYER, name=name)) for name in (*others, "Own")))[-1]

    listed = characters_in_fonts(own_file("Qzwx"))

    assert all("Q" in each for each in listed)  # so they do share their fonts
    assert listed == characters_in_fonts(own_file("xwzQ"))
    assert "Ж" not in "".join(characters_in_fonts(own_file("Жук", "Qzwx")))


def test_a_document_that_typst_refuses_spares_those_in_its_piece(monkeypatch):
    monkeypatch.setattr(pdfs, "legible", lambda sheet: sheet | {"notice": None})
    monkeypatch.setattr(pdfs, "is_latin", lambda sheet: True)

    good, bad = separate(invoice(), invoice(line(description=UNDRAWABLE)))

    assert good.startswith(b"%PDF-") and "could not be made" in str(bad)


def test_names_stay_text_in_the_metadata():
    name = "R&D </rdf:li> (é\\"

    (pdf,) = separate(priced(number="<1>\n2", seller=replace(SELLER, name=name)))

    reader = PdfReader(io.BytesIO(pdf))
    metadata = etree.fromstring(reader.root_object["/Metadata"].get_data())
    assert [each.text for each in metadata.iter("{*}li")] == ["Invoice <1> 2", name]
    assert (reader.metadata.title, reader.metadata.author) == ("Invoice <1> 2", name)
