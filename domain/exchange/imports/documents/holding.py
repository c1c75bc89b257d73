"""A user cannot mend a shop's export, so an order that saving refuses is saved as far as it can be."""

from dataclasses import replace

from pydantic.alias_generators import to_snake

from db.model.codes import Reason
from db.model.documents import ANY_TAX, ZERO, DocumentTax
from domain.basics.errors import Fault, Refusal
from domain.documents.saving.inputs import BUYER_PREFIX, DocumentInput
from domain.documents.saving.validation import check_document
from domain.exchange.imports.entries import Export
from domain.exchange.imports.fields import DISPENSABLE
from domain.foundation.setup.kinds import Kinds


def holdable(given: DocumentInput, export: Export, kinds: Kinds) -> tuple[DocumentInput, list[Fault]] | None:
    """The order without what is faulty in it, and those faults. None if that does not help."""
    faults: list[Fault] = []
    while True:
        try:
            check_document(given, kinds)
        except Refusal as refused:
            (fault,) = refused.faults
            if fault in faults or (mended := _without(fault, given, export)) is None:
                return None
            given, faults = mended, [*faults, fault]
        else:
            return (given, faults) if faults else None


def _without(fault: Fault, given: DocumentInput, export: Export) -> DocumentInput | None:
    match fault.path:
        case ("statedTotal",) if fault.code is Reason.TOTAL_MISMATCH:
            # It was the total that kept the company's default rate from an order without tax.
            is_untaxed = export.states_tax and not any(line.tax_percent for line in given.lines)
            taxes = given.taxes or ((DocumentTax(ANY_TAX, None, ZERO),) if is_untaxed else ())
            return replace(given, stated_total=None, taxes=taxes)
        case ("paidAmount",) if (given.paid_amount or ZERO) > 0:
            return replace(given, paid_amount=None, prepaid=True)
        case (str(name),) if name in DISPENSABLE:
            field = to_snake(name)
            if field.startswith(BUYER_PREFIX):
                return replace(given, buyer=replace(given.buyer, **{field.removeprefix(BUYER_PREFIX): None}))
            return replace(given, **{field: None})  # type: ignore[arg-type]
    return None
