"""What a mail says, and that users' text stays text."""

import datetime as dt
from decimal import Decimal
from email import message_from_bytes, policy

import pytest

from db.model.documents import Document, Seller
from domain.exchange.mail import message, wording
from domain.exchange.mail.addresses import Unsendable, in_ascii
from domain.rendering.e_invoices.files import File

ENVELOPE = message.Envelope("<1@operator.example>", "from@operator.example", "to@buyer.example", None)
FILE = File("INV-1.xml", "application/xml", b"<a>\n.\n</a>\n")


def invoice(number="INV-1", **fields):
    day = dt.date(2027, 3, 1)
    return Document("Invoice", number, "ACME", "MAIN", day, "EUR", net=Decimal("1234.50"), **fields)


def written(document):
    return message.write(ENVELOPE, document, [FILE])


@pytest.mark.parametrize(
    "name",
    [
        "Acme\r\nBcc: other@x.example",
        "=?utf-8?q?=0D=0ABcc=3A?=",
        'A" <other@x.example>, "B',
        "Müller & Söhne\u2028GmbH",
        "x" * 500,
    ],
)
def test_a_name_stays_text(name):
    content = written(invoice(seller=Seller(name=name)))
    parsed = message_from_bytes(content, policy=policy.default)
    assert parsed.keys() == message_from_bytes(written(invoice())).keys()
    assert [each.addr_spec for each in parsed["From"].addresses] == [ENVELOPE.sender]
    assert parsed["Subject"] == f"Invoice INV-1 – {' '.join(name.split())}"[: message.LONGEST_SUBJECT]
    assert content.isascii()
    assert all(len(line) < 999 and b"\n" not in line for line in content.split(b"\r\n"))
    assert message.attachment_of(content) == FILE


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        (None, ["our invoice INV-1 of 1 March 2027", "1,234.50 EUR", "Due date: 31 March 2027"]),
        ("de", ["Sehr geehrte", "unsere Rechnung INV-1 vom 1. März 2027", "1.234,50 EUR", "Grüßen"]),
        ("fr", ["Madame", "notre facture INV-1 du 1er mars 2027", "234,50 EUR", "Cordialement"]),
    ],
)
def test_it_speaks_the_documents_language(language, phrases):
    body = wording.body(invoice(language=language, payment_days=30))
    assert [phrase for phrase in phrases if phrase not in body] == []


def test_addresses_go_out_in_ascii_or_not_at_all():
    assert in_ascii("o'neil+ap@straße.example") == "o'neil+ap@xn--strae-oqa.example"
    for address in ("jörg@x.example", "a..b@x.example", "=?utf-8?q?b?=@x.example", "a@[10.0.0.1]", "a@b..c"):
        with pytest.raises(Unsendable):
            in_ascii(address)
