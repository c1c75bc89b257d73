"""Which of an edit falls on what is billed, and must be kept from later parts. Only the edit itself tells."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal, localcontext

from db.model.codes import AdjustmentBilling, AdjustmentType
from db.model.corrections import NO_CORRECTIONS, Corrections
from db.model.documents import EXACT, ZERO, Adjustment, Document, Line
from db.model.sources import Source
from domain.basics.currencies import MINOR_UNITS
from domain.documents.composing import sharing
from domain.documents.composing.sharing import Billed
from domain.documents.corrections.further_charges import is_carrier
from domain.documents.money import total

Versions = tuple[Document, Document]  # before and after a save


def corrections_of(order: Source, billed: Billed | None, edit: Versions | None) -> Corrections:
    """`edit` is None after a void or a credit."""
    known = order.corrections or NO_CORRECTIONS
    if billed is None:
        return replace(known, missed=(), is_tax_restated=False)
    with localcontext(EXACT):
        missed = _missed(order, billed, edit)
        is_restated = known.is_tax_restated or bool(edit and _restates_tax(*edit))
        is_restated = is_restated and _is_taxed_otherwise(order, billed)
    return replace(known, missed=missed if any(missed) else (), is_tax_restated=is_restated)


def _adds_more(old: Document, new: Document) -> bool:
    def charged(order: Document) -> Decimal:
        return total([each.signed_amount for each in order.adjustments if each.type is AdjustmentType.CHARGE])

    before = {line.number: line.quantity for line in old.lines}
    return charged(new) > charged(old) or any(x.quantity > before.get(x.number, 0) for x in new.lines)


def _restates_tax(old: Document, new: Document) -> bool:
    """Another amount beside further goods is theirs."""
    before, after = ([tax.percent for tax in each.taxes] for each in (old, new))
    return before != after or (old.taxes != new.taxes and not _adds_more(old, new))


def _is_taxed_otherwise(order: Source, billed: Billed) -> bool:
    amounts = sharing.by_shown_rate(billed.lines, *billed.adjustments.values())
    charges = sharing.by_shown_rate(
        *(billed.adjustments[n] for n, each in enumerate(order.adjustments) if each.sign > 0)
    )
    now = [
        sum(sharing.taxes_by_itself(amount, charges[rate], rate, order)) for rate, amount in amounts.items()
    ]
    slack = MINOR_UNITS[order.currency] * len(order.earlier_parts) * len(billed.taxes)
    return abs(sum(now) - total([*billed.taxes.values()])) > slack


def _missed(order: Source, billed: Billed, edit: Versions | None) -> tuple[Decimal, ...]:
    whole, rest = _lines(order, is_whole=True), _lines(order, is_whole=False)
    left = [total([*each.values()]) for each in sharing.left_of_adjustments(order, rest, billed)]
    has_rest = any(not is_carrier(line) for line in rest) or any(amount > 0 for amount in left)
    can_take_all = has_rest and total([*left, *(line.amount or ZERO for line in rest)]) >= 0
    adds_more = bool(edit and _adds_more(*edit))
    missed = []
    for n, each in enumerate(filter(sharing.is_own, order.adjustments)):
        amount, is_first = sharing.missed_of(order, n), each.billing is AdjustmentBilling.FIRST
        change = _change(edit, n) if edit else ZERO
        if each.type is AdjustmentType.CHARGE:
            is_shared_again = change < 0 and not is_first
            amount = ZERO if change > 0 else amount
        else:
            is_for_the_rest = can_take_all and (is_first or (adds_more and each.percent is None))
            is_shared_again = not (is_for_the_rest if change else has_rest)
        if is_shared_again or (amount and not edit):
            due = ZERO if is_first and not can_take_all else sharing.share_of(each, order, rest, whole)
            amount = sharing.unbilled(n, order, rest, billed) - due
            is_rounding = has_rest and abs(amount) <= MINOR_UNITS[order.currency] * len(each.shares)
            amount = ZERO if is_rounding or amount * each.sign < 0 == due else amount
        missed.append(amount)
    return tuple(missed)


def _change(edit: Versions, position: int) -> Decimal:
    """Above zero if the save has raised the adjustment."""
    old, new = (each.adjustments[position] if position < len(each.adjustments) else None for each in edit)
    if old and new and old.percent is not None and new.percent is not None:
        return new.percent - old.percent
    return _amount(new) - _amount(old)


def _amount(adjustment: Adjustment | None) -> Decimal:
    return adjustment.billed_amount if adjustment else ZERO


def _lines(order: Source, *, is_whole: bool) -> Sequence[Line]:
    return sharing.portions(order, {x.id: x.quantity if is_whole else x.pending for x in order.lines})
