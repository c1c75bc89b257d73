"""Cells that say how an order is paid."""

import re
from enum import StrEnum
from functools import lru_cache

from domain.exchange.imports.errors import UnreadableCell
from domain.exchange.imports.values.cells import Cell, shown


class Payment(StrEnum):
    """What a payment method means for an order that its shop has confirmed."""

    PREPAID = "PREPAID"
    UNPAID = "UNPAID"


class PaymentStage(StrEnum):
    PAID = "PAID"
    PARTLY_PAID = "PARTLY_PAID"
    AUTHORIZED = "AUTHORIZED"


_WORD = re.compile(r"[^\W\d_]+")
_UNPAID = re.compile(
    "unpaid|cod|(cash|pay|payment) on delivery|((pay|payment) )?((by|on) )?invoice|(per )?nachnahme|"
    "(kauf auf |auf |per )?rechnung|rechnungskauf|paiement à la livraison|(paiement )?(sur )?facture"
)
_MEANS = (
    "prepaid|(credit |debit |credit debit |credit or debit )?cards?|visa|mastercard|amex|american express|"
    "stripe|paypal|ppcp gateway|woocommerce payments|woopayments|(apple|google|amazon) pay|klarna|ideal|"
    "sofort|(direct )?bank transfer|bacs|check payments|cheque|kreditkarte|vorkasse|"
    "(direkte )?banküberweisung|carte bancaire|virement bancaire"
)
# Only a whole title is known, since "Card on delivery" is not paid and "Klarna invoice" is.
_PREPAID = re.compile(rf"(pay (by|with|via) )?({_MEANS})( (or |via )?({_MEANS}|checkout|ending in))*")
_LONGEST = 80


@lru_cache(maxsize=256)
def read_payment(cell: Cell, _notation: str = "") -> Payment:
    title = " ".join(_WORD.findall(shown(cell).casefold()))
    if _UNPAID.fullmatch(title):
        return Payment.UNPAID
    if len(title) <= _LONGEST and _PREPAID.fullmatch(title):
        return Payment.PREPAID
    raise UnreadableCell(shown(cell), "is not a known payment method")
