"""How to pay an invoice: the bank details, and for euros a code that banking apps scan."""

import re
from decimal import Decimal
from typing import Any

import segno
from stdnum import bic, iban

from db.model.documents import Document, Seller
from db.model.kinds import INVOICE
from domain.rendering.printing.wording.language import Language

# The bounds of the European Payments Council's format, EPC069-12.
_LARGEST_AMOUNT = Decimal("999999999.99")
_NAME_CHARACTERS = 70
_REFERENCE_CHARACTERS = 140
_PAYLOAD_BYTES = 331

_DARK = re.compile(b"\x01+")


def payment(document: Document, company: Seller, language: Language) -> dict[str, Any] | None:
    if document.kind != INVOICE or document.due_amount <= 0 or not company.iban:
        return None
    amount = f"{language.money(document.due_amount, document.currency)} {document.currency}"
    details = {"Payee": company.name, **bank_details(company), "Amount": amount, "Reference": document.number}
    payload = _transfer(document, company)
    return {
        "heading": language.say("Payment by bank transfer"),
        "details": [
            [language.say(label), " ".join(value.split())] for label, value in details.items() if value
        ],
        "code": payload and _qr_code(payload),
        "hint": language.say("Scan the code with your banking app to pay."),
    }


def bank_details(company: Seller) -> dict[str, str | None]:
    return {"IBAN": company.iban and iban.format(company.iban), "BIC": company.bic}


def _transfer(document: Document, company: Seller) -> bytes | None:
    """None where a bank would refuse it."""
    account, name = company.iban or "", " ".join((company.name or "").split())
    if document.currency != "EUR" or document.due_amount > _LARGEST_AMOUNT:
        return None
    if not name or not iban.is_valid(account, check_country=False):
        return None
    fields = [
        *("BCD", "002", "1", "SCT"),  # version 2, in UTF-8, for a SEPA credit transfer
        bic.compact(company.bic) if company.bic and bic.is_valid(company.bic) else "",
        name[:_NAME_CHARACTERS],
        iban.compact(account),
        f"EUR{document.due_amount:.2f}",
        *("", ""),  # no purpose code and no structured reference
        " ".join(document.number.split())[:_REFERENCE_CHARACTERS],
    ]
    payload = "\n".join(fields).encode()
    return payload if len(payload) <= _PAYLOAD_BYTES else None


def _qr_code(payload: bytes) -> str:
    """As SVG. Any mask can be read, and trying all eight would take longer than typesetting the page."""
    code = segno.make_qr(payload, error="m", boost_error=False, mode="byte", mask=2)
    strokes = "".join(
        f"M{run.start()} {y}.5H{run.end()}"
        for y, row in enumerate(code.matrix)
        for run in _DARK.finditer(row)
    )
    size = len(code.matrix)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}">'
        f'<path stroke="#000" d="{strokes}"/></svg>'
    )
