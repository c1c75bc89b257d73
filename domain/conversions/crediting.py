"""What a conversion that makes credit notes can be told, whatever its action."""

from db.model.codes import OptionType
from db.model.conversions import ConversionRow, Option
from db.model.documents import Document
from db.model.fields import Json
from db.model.kinds import CREDIT_NOTE, INVOICE
from db.model.sources import Source
from domain.conversions import restocking

REASON = Option("reason", "Reason", OptionType.TEXT)
RESTOCK = Option("restock", "Put the goods back in stock", OptionType.BOOLEAN, default=False)
REBILL = Option("rebill", "Invoice the order again", OptionType.BOOLEAN, default=False)


def credits_invoices(definition: ConversionRow) -> bool:
    return (definition.source_kind, definition.target_kind) == (INVOICE, CREDIT_NOTE)


def credits_returns(definition: ConversionRow) -> bool:
    """Whatever their kind. Those with an original number are credited against what it names."""
    return definition.target_kind == CREDIT_NOTE and definition.source_kind != INVOICE


def offered(definition: ConversionRow) -> tuple[Option, ...]:
    if credits_invoices(definition):
        return REASON, RESTOCK, REBILL
    return (REASON, RESTOCK) if definition.target_kind == CREDIT_NOTE else ()


def rebills(definition: ConversionRow, options: Json) -> bool:
    return credits_invoices(definition) and options.get(REBILL.key) is True


def restocks(definition: ConversionRow, options: Json) -> bool:
    is_asked = definition.target_kind == CREDIT_NOTE and options.get(RESTOCK.key) is True
    return is_asked or rebills(definition, options)


def note_on(credit: Document, source: Source, definition: ConversionRow, options: Json) -> None:
    credit.credit_reason = options.get(REASON.key) or None
    if restocks(definition, options):
        restocking.give_back(credit, source)
