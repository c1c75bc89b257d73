"""What the pages say."""

import re
from dataclasses import replace
from decimal import Decimal

import pytest
import typst

from db.model.documents import Party, Seller
from domain.rendering.printing import engine
from domain.rendering.printing.failure import PrintFailed
from domain.rendering.printing.pdfs import make_pdf
from domain.rendering.printing.pieces import PIECE_SIZE
from domain.rendering.printing.wording.sheets import compose
from tests.printing.samples import invoice, line, long_invoice
from tests.printing.steps import page_texts

FONTS = typst.Fonts


def pages(*documents, report="invoice"):
    return page_texts(make_pdf(report, documents))


def squeezed(text):
    return "".join(text.split())


def assert_numbered(texts):
    found = [re.search(r"Page \d+ of \d+", text)[0] for text in texts]
    assert found == [f"Page {number} of {len(texts)}" for number in range(1, len(texts) + 1)]


@pytest.fixture
def only_bundled_fonts(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(typst, "Fonts", lambda **_: FONTS(include_system_fonts=False))
        engine.forget_fonts()
        yield
    engine.forget_fonts()


def test_an_invoice_shows_parties_references_lines_tax_and_totals():
    [text] = pages(invoice())
    expected = [
        "Invoice INV-000017",
        "Nordkai Fasteners GmbH\nSpeicherweg 12\n20457 Hamburg\nGermany\nVAT ID: DE123456789",
        "Mühlbach Maschinenbau AG\nWerkstraße 4\n70173 Stuttgart\nVAT ID: DE987654321",
        "5 March 2026",
        "4 April 2026",
        "30 days",
        "PO 88-431",
        "SO-1042",
        "C-2201",
        "1 BOLT-00001 Hexagon bolt, zinc plated 12 box 104.50 19% 1,254.00",
        "7% 200.00 14.00",
        "19% 2,508.00 476.52",
        "Net total 2,708.00",
        "Tax total 490.52",
        "Total EUR 3,198.52",
    ]
    assert [phrase for phrase in expected if phrase not in text] == []
    assert "CONFIRMED" not in text
    assert "U+" not in text


def test_the_quantities_report_shows_no_money():
    [text] = pages(invoice(kind="DeliveryNote"), report="quantities")
    assert "Delivery Note" in text
    assert "BOLT-00001 Hexagon bolt, zinc plated 12 box" in text
    assert not re.search(r"\d\.\d\d|%|EUR|April", text)


def test_what_a_document_lacks_is_left_out():
    nobody = Party(None, None, None)
    bare = line(description=None, unit=None, source_document_number=None)
    absent = dict.fromkeys(["payment_days", "account", "buyer_reference"])
    [text] = pages(invoice(bare, seller=Seller(), buyer=nobody, **absent))
    assert "1 BOLT-00001 12 104.50" in text
    assert not re.search("none|vatid|description|buyer|duedate", squeezed(text).lower())


def test_a_document_without_lines_prints():
    [text] = pages(replace(invoice(), lines=[], tax_by_rate=[]))
    assert "Total EUR" in text


def test_a_consolidated_invoice_names_the_order_of_each_line():
    [text] = pages(invoice(line(1, source_document_number="SO-1"), line(2, source_document_number="SO-2")))
    assert "1 SO-1 BOLT-00001" in text
    assert "2 SO-2 BOLT-00002" in text


@pytest.mark.parametrize(
    ("currency", "price", "shown"),
    [
        ("JPY", "1500.000000", "1,500"),
        ("KWD", "1.5", "1.500"),
        ("EUR", "0.000001", "0.000001"),
        ("EUR", "-0", "0.00"),
        ("EUR", "-999999999999.999999", "−999,999,999,999.999999"),
    ],
)
def test_prices_have_the_decimals_of_the_currency_and_are_never_rounded(currency, price, shown):
    [text] = pages(invoice(line(unit_price=Decimal(price)), currency=currency))
    assert f"box {shown} 19%" in text


@pytest.mark.parametrize("status", ["VOID", "DRAFT", "CANCELLED"])
def test_a_document_that_does_not_count_is_marked_on_every_page(status):
    first, second = pages(long_invoice(40, status=status))
    assert status in first
    assert status in second


def test_a_long_invoice_has_every_line_once_on_full_numbered_pages():
    count = 2 * PIECE_SIZE + 100
    texts = pages(long_invoice(count))
    items = [re.findall(r"BOLT-(\d+)", text) for text in texts]
    assert [int(item) for page in items for item in page] == list(range(1, count + 1))
    assert len({len(page) for page in list(filter(None, items))[1:-1]}) == 1
    assert all("Unit price" in text for text in texts if "BOLT" in text)
    assert [index for index, text in enumerate(texts) if "VAT ID" in text] == [0]
    assert [index for index, text in enumerate(texts) if "Total EUR" in text] == [len(texts) - 1]
    assert_numbered(texts)


def test_each_document_starts_a_page_and_counts_its_own():
    short = [invoice(number=f"INV-{number}") for number in range(40)]
    texts = pages(long_invoice(40), *short)
    assert_numbered(texts[:2])
    for document, text in zip(short, texts[2:], strict=True):
        assert f"Invoice {document.number} Page 1 of 1" in text


def test_lines_taller_than_a_page_lose_nothing(monkeypatch):
    monkeypatch.setattr("domain.rendering.printing.pieces.PIECE_SIZE", 6)
    texts = pages(invoice(*(line(number, description="§\n" * 110) for number in range(1, 8))))
    assert "".join(texts).count("§") == 7 * 110
    assert_numbered(texts)


def test_line_breaks_alone_cannot_make_a_hundred_thousand_pages():
    def first_description(line_count):
        lines = [line(n, description="a\n" * 499 + "z") for n in range(1, line_count + 1)]
        return compose("invoice", invoice(*lines))["rows"][0][2]

    assert (first_description(200), first_description(201)) == ("a\n" * 499 + "z", "a " * 499 + "z")


def test_long_words_are_broken_and_kept_whole():
    word = "W" * 1000
    buyer = Party("M" * 200, None, None)
    text = "".join(pages(invoice(line(description=word), buyer=buyer)))
    assert "".join(re.findall("W{2,}", text)) == word
    assert buyer.name in squeezed(text)
    assert max(map(len, re.findall("W+|M+", text))) < 30


def test_markup_stays_text():
    markup = '#panic("x") *b* $x$ <a> @a \\n ] // c'
    [text] = pages(invoice(line(description=markup), buyer=Party(markup, None, None), number=markup))
    assert squeezed(text).count(squeezed(markup)) == 4


@pytest.mark.usefixtures("only_bundled_fonts")
@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("a🧾b", "a[U+1F9FE]b"),
        ("a\x01b", "a[U+0001]b"),
        ("a\u0951b", "a[U+0951]b"),
        ("a \u0301b", "a [U+0301]b"),
    ],
)
def test_a_symbol_without_a_glyph_is_spelled_out_and_explained(written, shown):
    affected, other = pages(invoice(line(description=written), buyer=Party(written, None, None)), invoice())
    assert affected.count(shown) == 2
    assert "no installed font" in affected
    assert "no installed font" not in other


@pytest.mark.usefixtures("only_bundled_fonts")
def test_european_scripts_need_no_installed_font():
    [text] = pages(invoice(line(description="Łódź Ελλάδα Київ €")))
    assert "Łódź Ελλάδα Київ €" in text


@pytest.mark.usefixtures("only_bundled_fonts")
def test_letters_without_a_font_are_refused_with_the_fonts_to_install():
    document = invoice(line(description="주식회사 예시"), buyer=Party("บริษัท ตัวอย่าง จำกัด"))
    with pytest.raises(
        PrintFailed, match=r"INV-000017 .*Thai .*fonts-noto-core.*Noto Sans CJK .*fonts-noto-cjk"
    ):
        pages(document)


def test_a_letter_without_a_font_makes_each_job_look_once_for_new_fonts(monkeypatch):
    assert engine.can_draw("a")
    looks = []
    monkeypatch.setattr(typst, "Fonts", lambda **where: looks.append(where) or FONTS(**where))

    for job in range(2):
        engine.expect_new_fonts()
        assert engine.can_draw("b") and len(looks) == job
        assert not any(map(engine.can_draw, "\U00030000\U00030001")) and len(looks) == job + 1
