"""A part's share of what its source has as a whole: adjustments, an agreed tax, and the rounding.

Each is worked out from what earlier parts have left of it, so the parts add up whatever is voided.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_DOWN, Decimal, localcontext
from typing import TypeVar

from db.model.codes import AdjustmentBilling, AdjustmentType
from db.model.corrections import Refund
from db.model.documents import (
    BY_OWN_TAXES,
    EXACT,
    ZERO,
    Adjustment,
    Document,
    GivenAdjustment,
    GivenHeader,
    Line,
    Share,
)
from db.model.fields import copier
from db.model.kinds import traits
from db.model.sources import Source, SourceLine
from domain.basics.currencies import MINOR_UNITS
from domain.documents import pricing
from domain.documents.composing import dropped
from domain.documents.money import amount_of, fraction_of, rounded, total, worth
from domain.documents.pricing import AmountsByRate, by_rate
from domain.documents.tax_categories import ShownRate, shown

_copy_given = copier(Adjustment, GivenAdjustment)
_copy_header = copier(Document, GivenHeader)

AnyLine = TypeVar("AnyLine", bound=Line)

FOR_REFUNDS = -1  # as a source position: the allowance for them, which is last and which no save gives


def is_own(adjustment: Adjustment) -> bool:
    return not (adjustment.source_position == FOR_REFUNDS and adjustment.source_id is None)


def missed_of(source: Source, position: int) -> Decimal:
    missed = source.corrections.missed if source.corrections else ()
    return missed[position] if position < len(missed) and is_own(source.adjustments[position]) else ZERO


def is_total_agreed(source: Document) -> bool:
    """Then the parts' taxes must add up to the source's. Otherwise each part is taxed by itself."""
    has_stated = source.stated_total is not None or any(tax.amount is not None for tax in source.taxes)
    return source.prices_include_tax or has_stated or traits(source.kind).is_booked


def has_shared_amounts(source: Document) -> bool:
    is_shared = source.adjustments or source.taxes or source.paid_amount or source.corrections
    return bool(is_shared) or is_total_agreed(source)


@dataclass(slots=True)
class Billed:
    """What standing parts carry of a source, with what has lapsed or gone back since it was dropped."""

    lines: AmountsByRate = field(default_factory=dict)
    adjustments: defaultdict[int | None, AmountsByRate] = field(default_factory=lambda: defaultdict(dict))
    taxes: defaultdict[tuple[ShownRate, int], Decimal] = field(default_factory=lambda: defaultdict(Decimal))
    rounding: Decimal = ZERO
    elsewhere: Decimal = ZERO  # what another system's part comes to
    payable: Decimal = ZERO
    is_repriced: bool = False  # the source now has other prices or rates for it

    @property
    def amount(self) -> Decimal:
        """With tax where prices include it."""
        return sum(by_shown_rate(self.lines, *self.adjustments.values()).values(), ZERO)

    def add(self, part: Document, source: Source, sign: int = 1) -> None:
        self.lines = _plus(self.lines, _values(part.lines), sign)
        for each in part.adjustments:
            shares = by_rate((share.rate, share.amount) for share in each.shares)
            is_last = each.source_position == FOR_REFUNDS
            position = len(source.adjustments) - 1 if is_last else each.source_position
            self.adjustments[position] = _plus(self.adjustments[position], shares, sign)
        names = [tax.name for tax in source.taxes]  # an edit may have moved them
        for rate, rows in pricing.rows_by_rate(part).items():
            for position, row in enumerate(rows):
                place = names.index(row.name) if names.count(row.name) == 1 else position
                self.taxes[rate, place] += sign * row.tax_amount
        self.rounding += sign * part.rounding
        self.payable += sign * part.payable

    def take_off(self, refund: Refund) -> None:
        """The credit note that deducted it has left that much of its invoice standing."""
        for position, tax in enumerate(refund.taxes):
            self.taxes[(refund.tax_percent, refund.tax_category), position] -= tax
        self.payable -= refund.amount if refund.taxes else ZERO


def billed_so_far(
    source: Source, elsewhere: tuple[Document, list[Line]] | None, leaving: Collection[int] = ()
) -> Billed:
    """The FIRST charges at the positions `leaving` count as gone back, also before that is stored."""
    billed = Billed()
    with localcontext(EXACT):
        for sign, parts in ((1, source.earlier_parts), (-1, source.rebilled_parts)):
            for part in parts:
                billed.add(part, source, sign)
        for refund in source.corrections.refunds if source.corrections else ():
            billed.take_off(refund)
        billed.is_repriced = bool(source.earlier_parts) and _is_repriced(source, billed)
        if elsewhere:
            part, whole_lines = elsewhere
            carried = Billed()  # the other system has billed a FIRST charge only if no part of ours has
            for position, each in enumerate(source.adjustments):
                if each.billing is AdjustmentBilling.FIRST:
                    carried.adjustments[position] = billed.adjustments[position]
            give_share(part, source, whole_lines, carried)
            billed.add(part, source)
            billed.elsewhere = part.payable
        if any(line.dropped for line in source.lines):
            _add_dropped(billed, source, leaving)
    return billed


def _add_dropped(billed: Billed, source: Source, leaving: Collection[int]) -> None:
    """What lapses is worked out afresh each time, so that it follows an edit."""
    lapsed = {line.id: line.dropped for line in source.lines}
    if source.sent_back:
        billed.add(dropped.as_part(source.sent_back, source, source.lines), source)
        for line in source.sent_back.lines:
            lapsed[line.line_id] -= line.quantity
    part = _copy_header(source)
    part.lines = portions(source, lapsed)
    if part.lines:
        rest = portions(source, {line.id: line.pending for line in source.lines})
        give_dropped_share(part, source, [*part.lines, *rest], billed, leaving)
        billed.add(part, source)


def portions(source: Source, quantities: Mapping[int, Decimal]) -> list[Line]:
    """So much of each line, rounded by itself."""
    return [
        replace(line, quantity=quantity, amount=rounded(worth(line, quantity), source.currency))
        for line in source.lines
        if (quantity := quantities[line.id]) > 0
    ]


def billed_quantity(line: SourceLine) -> Decimal:
    return line.quantity - line.pending - line.elsewhere - line.dropped


def change_of_price(line: SourceLine, currency: str) -> Decimal:
    """By how much what is billed of the line would now come to more."""
    return rounded(worth(line, billed_quantity(line)) - line.billed_amount, currency)


def _is_repriced(source: Source, billed: Billed) -> bool:
    if source.batch_id is not None or not traits(source.kind).is_to_be_billed:
        return False
    if source.corrections and source.corrections.is_tax_restated:
        return True
    if any(change_of_price(line, source.currency) for line in source.lines):
        return True
    now = by_rate(((shown(line.rate)[0], None), line.billed_net) for line in source.lines)
    then = by_rate(((shown(rate)[0], None), amount) for rate, amount in billed.lines.items())
    return bool(_plus(now, then, -1)) and all(percent is not None for percent, _ in billed.lines)


def takes_all(taken: Sequence[Line], rest: Sequence[Line]) -> bool:
    return _quantity(taken) == _quantity(rest)


def give_share(
    part: Document, source: Source, rest: Sequence[Line], billed: Billed, *, with_charges: bool = True
) -> None:
    """Completes a part that has its lines. `rest` is all that was pending before it."""
    with localcontext(EXACT):
        completes, freed = takes_all(part.lines, rest), _charges_credited(part, source, rest)
        left = left_of_adjustments(source, rest, billed)
        part.adjustments = tuple(
            _carried(each, n, source, due)
            for n, each in enumerate(source.adjustments)
            if with_charges or each.type is not AdjustmentType.CHARGE
            if (due := _due(each, left[n], source, part.lines, rest, completes=completes or n in freed))
        )
        _add_up(part, source, rest, left, billed)


def give_dropped_share(
    part: Document, source: Source, rest: Sequence[Line], billed: Billed, charges: Collection[int] = ()
) -> None:
    """As `give_share`. Of the FIRST charges it takes only those at the positions `charges`."""
    with localcontext(EXACT):
        left, carried = left_of_adjustments(source, rest, billed), []
        for n, each in enumerate(source.adjustments):
            if _is_first_charge(each):
                due = left[n] if n in charges else {}
            else:
                due = _due_when_dropped(n, left[n], source, part.lines, rest, billed)
            if due:
                carried.append(_carried(each, n, source, due))
        part.adjustments = tuple(carried)
        _add_up(part, source, rest, left, billed)


def _is_first_charge(adjustment: Adjustment) -> bool:
    return adjustment.type is AdjustmentType.CHARGE and adjustment.billing is AdjustmentBilling.FIRST


def _charges_credited(credit: Document, source: Source, rest: Sequence[Line]) -> set[int]:
    """The positions of a merged invoice's FIRST charges whose order's last lines it takes."""

    def is_completed(lines: Collection[int]) -> bool:
        taken = [line for line in credit.lines if line.number in lines]
        return bool(taken) and takes_all(taken, [line for line in rest if line.number in lines])

    return {
        n
        for n, each in enumerate(source.adjustments if traits(source.kind).is_booked else ())
        if _is_first_charge(each) and each.order_number
        # Only the delivery note that carried it can bill it again.
        if is_completed(_of_its_order(each, source))
        or (credit.rebills and is_completed({line.number for line in _own(each, source.lines)}))
    }


def _of_its_order(charge: Adjustment, invoice: Source) -> set[int]:
    """Line numbers, whichever delivery note they came with. A saved note's number may be an order's too."""
    of_orders = (line for line in invoice.lines if line.order_number != line.despatch_number)
    same = {line.number for line in of_orders if line.order_number == charge.order_number}
    own = {line.number for line in _own(charge, invoice.lines)}
    return same if own <= same else own


def charges_going_back(made: Source) -> list[int]:
    """The positions of its FIRST charges that nothing is left to bill with."""
    return [
        n
        for n, each in enumerate(made.adjustments if made.batch_id else ())
        if _is_first_charge(each) and all(x.dropped == x.quantity for x in lines_of(each, made.lines))
    ]


def _due_when_dropped(
    position: int,
    left: AmountsByRate,
    source: Source,
    taken: Sequence[Line],
    rest: Sequence[Line],
    billed: Billed,
) -> AmountsByRate:
    """Its share of the whole. Within a rounding of that, it is what leaves no cent behind."""
    adjustment = source.adjustments[position]
    in_step = replace(adjustment, billing=AdjustmentBilling.PRO_RATA)
    if not (taken := [line for line in taken if line.quantity]):
        return {}
    whole = portions(source, {line.id: line.quantity for line in source.lines})
    amounts = by_rate((share.rate, share.amount) for share in adjustment.shares)
    share = _due(in_step, amounts, source, taken, whole, completes=False)
    of_left = _due(in_step, left, source, taken, rest, completes=takes_all(taken, rest))
    slack = MINOR_UNITS[source.currency] * (len(source.earlier_parts) + 2) * len(amounts)
    if abs(total([*share.values()]) - total([*of_left.values()])) <= slack:
        return of_left
    if adjustment.billing is AdjustmentBilling.FIRST:  # what an earlier part has taken of it stays there
        most = _unbilled(position, source, _plus(billed.lines, _values(rest)), billed)
        return _plus({}, {rate: min(max(own, most.get(rate, ZERO)), ZERO) for rate, own in share.items()})
    return share


def _add_up(
    part: Document, source: Source, rest: Sequence[Line], left: Sequence[AmountsByRate], billed: Billed
) -> None:
    agreed = _agreed_taxes(part, source, rest, left, billed) if is_total_agreed(source) else {}
    taxed = pricing.rate_of_own_taxes(source)
    if taxed == BY_OWN_TAXES != pricing.rate_of_own_taxes(part):
        part.taxes = ()  # it has none of what they are on
    elif taxed in agreed:
        pairs = zip(source.taxes, agreed[taxed], strict=True)
        part.taxes = tuple(tax if tax.amount is None else replace(tax, amount=own) for tax, own in pairs)
    part.rounding = source.rounding - billed.rounding if takes_all(part.lines, rest) else ZERO
    pricing.add_up(part, agreed)
    if source.stated_total is not None:
        part.stated_total = part.payable


def left_of_adjustments(source: Source, rest: Sequence[Line], billed: Billed) -> list[AmountsByRate]:
    values = _plus(billed.lines, _values(rest))
    return [_left_of(n, source, values, rest, billed) for n in range(len(source.adjustments))]


def unbilled(position: int, source: Source, rest: Sequence[Line], billed: Billed) -> Decimal:
    """Of an adjustment, with what an edit has kept from later parts."""
    return total([*_unbilled(position, source, _plus(billed.lines, _values(rest)), billed).values()])


def _unbilled(position: int, source: Source, values: AmountsByRate, billed: Billed) -> AmountsByRate:
    adjustment = source.adjustments[position]
    if source.batch_id is None and is_own(adjustment):
        whole = pricing.adjustment_by_rate(adjustment, values, source.lines, source.currency)
    else:
        whole = by_rate((share.rate, share.amount) for share in adjustment.shares)
    return _plus(whole, billed.adjustments[position], -1)


def _left_of(
    position: int, source: Source, values: AmountsByRate, rest: Sequence[Line], billed: Billed
) -> AmountsByRate:
    adjustment, missed = source.adjustments[position], missed_of(source, position)
    left = _unbilled(position, source, values, billed)
    if not missed and all(amount * adjustment.sign > 0 for amount in left.values()):
        return left
    # An edit has moved value between rates, and what is billed stays as it is.
    amount = total([*left.values()]) - missed
    if amount * adjustment.sign <= 0:
        return {}
    if _values(rest):
        return pricing.spread(adjustment, amount, _values(rest), rest, source.currency)
    return pricing.spread(adjustment, amount, values, source.lines, source.currency)


def _due(
    adjustment: Adjustment,
    left: AmountsByRate,
    source: Source,
    taken: Sequence[Line],
    rest: Sequence[Line],
    *,
    completes: bool,
) -> AmountsByRate:
    is_booked = traits(source.kind).is_booked
    if completes or (is_booked and _is_first_charge(adjustment)):
        return left if completes else {}  # a credit gives it back only with the last of its lines
    if adjustment.order_number:
        taken, rest = _own(adjustment, taken), _own(adjustment, rest)
        if not taken:
            return {}
        completes = takes_all(taken, rest)
    if completes or (adjustment.billing is AdjustmentBilling.FIRST and not is_booked):
        return left

    due, is_on_all = {}, adjustment.has_own_rate and adjustment.type is AdjustmentType.CHARGE
    for rate, amount in left.items():
        own_rest = [] if is_on_all else [x for x in rest if shown(x.rate) == shown(rate)]
        own_taken = [x for x in taken if shown(x.rate) == shown(rate)] if own_rest else taken
        due[rate] = rounded(_in_step(amount, own_taken, own_rest or rest), source.currency)
    return {rate: amount for rate, amount in due.items() if amount}


def share_of(adjustment: Adjustment, source: Source, some: Sequence[Line], whole: Sequence[Line]) -> Decimal:
    """What a first part of these lines would take of it."""
    amounts = by_rate((share.rate, share.amount) for share in adjustment.shares)
    return total([*_due(adjustment, amounts, source, some, whole, completes=False).values()])


def _own(adjustment: Adjustment, lines: Sequence[AnyLine]) -> list[AnyLine]:
    """The lines of a merged document that the adjustment came with, and must go back with."""
    first, last = adjustment.first_line or 0, adjustment.last_line
    own = (line for line in lines if line.order_number == adjustment.order_number)
    return [line for line in own if last is None or first <= line.number <= last]


def lines_of(adjustment: Adjustment, lines: Sequence[SourceLine]) -> Sequence[SourceLine]:
    return _own(adjustment, lines) if adjustment.order_number else lines


def _in_step(amount: Decimal, taken: Sequence[Line], rest: Sequence[Line]) -> Decimal:
    """By value, or by quantity where the lines have none."""
    part, whole = (sum(_values(lines).values(), ZERO) for lines in (taken, rest))
    if whole <= 0:
        part, whole = _quantity(taken), _quantity(rest)
    return fraction_of(amount, min(max(part, ZERO), whole), whole)


def _carried(adjustment: Adjustment, position: int, source: Source, due: AmountsByRate) -> Adjustment:
    carried = _copy_given(adjustment)
    carried.amount = sum(due.values(), ZERO) * adjustment.sign + 0
    carried.percent = adjustment.percent if adjustment.billing is AdjustmentBilling.PRO_RATA else None
    carried.shares = tuple(Share(*rate, amount) for rate, amount in due.items())
    carried.source_id, carried.source_position = source.id, position if is_own(adjustment) else FOR_REFUNDS
    carried.order_number = adjustment.order_number
    return carried


def _agreed_taxes(
    part: Document, source: Source, rest: Sequence[Line], left: Sequence[AmountsByRate], billed: Billed
) -> dict[ShownRate, list[Decimal]]:
    """The tax on all that is billed with this part, less that of the earlier ones."""
    shares = by_rate((share.rate, share.amount) for share in pricing.shares_of(part))
    before, pending = (
        by_shown_rate(billed.lines, *billed.adjustments.values()),
        by_shown_rate(_values(rest), *left),
    )
    quantity = _quantity(source.lines)
    quantity_done = quantity - _quantity(rest) + _quantity(part.lines)
    stored, agreed = pricing.taxes_of(source), {}
    for rate, amount in by_shown_rate(_values(part.lines), shares).items():
        done, whole = before[rate] + amount, before[rate] + pending[rate]
        step = (done, whole) if whole else (quantity_done, quantity)
        stored_amount, so_far = stored.get(rate, (None, []))
        if billed.is_repriced and (source.states_its_tax or source.taxes):
            agreed[rate] = taxes_by_itself(amount, pricing.charges_at(rate, part), rate, source)
            continue
        if step[0] != step[1] or done != stored_amount:
            taxes = []
            for tax in pricing.taxes_at(rate, source):
                own = _without_charges(step, rate, part, source, left, billed) if tax.spares_charges else step
                share = tax.amount and rounded(fraction_of(tax.amount, *own), source.currency)
                taxes.append(replace(tax, amount=share))
            is_by_rate = whole == stored_amount and rate != pricing.rate_of_own_taxes(source)
            gap = _share_of_gap(so_far[0], whole, step, rate, source) if is_by_rate else ZERO
            so_far = [tax + gap for tax in pricing.taxes_on(done, taxes, source)]
        agreed[rate] = [tax - billed.taxes[rate, position] for position, tax in enumerate(so_far)]
        # Only an edit turns a tax's sign by more than a rounding. That is for the billed difference to tell.
        slack = MINOR_UNITS[source.currency] * len(source.earlier_parts)
        if amount > 0 and slack and traits(source.kind).is_to_be_billed:
            agreed[rate] = [rounded(ZERO, source.currency) if tax < -slack else tax for tax in agreed[rate]]
    return agreed


def taxes_by_itself(amount: Decimal, charges: Decimal, rate: ShownRate, source: Source) -> list[Decimal]:
    """On an amount with so much of charges in it, so that it makes up for nothing that is billed."""
    whole, _ = pricing.taxes_of(source).get(rate, (ZERO, []))
    taxes = []
    for tax in pricing.taxes_at(rate, source):
        own, base = amount, whole
        if tax.spares_charges:
            own, base = own - charges, base - pricing.charges_at(rate, source)
        share = tax.amount and rounded(fraction_of(tax.amount, own, base) if base else ZERO, source.currency)
        taxes.append(replace(tax, amount=share))
    return pricing.taxes_on(amount, taxes, source)


def _share_of_gap(
    tax: Decimal, amount: Decimal, step: tuple[Decimal, Decimal], rate: ShownRate, source: Source
) -> Decimal:
    """A shop that rounds each unit states more or less than the rate gives. A last cent goes last."""
    (by_rate_alone,) = pricing.taxes_on(amount, pricing.taxes_at(rate, source), source)
    done, whole = step
    share = fraction_of(tax - by_rate_alone, min(abs(done), abs(whole)), abs(whole))
    return share.quantize(MINOR_UNITS[source.currency], ROUND_DOWN)


def _without_charges(
    step: tuple[Decimal, Decimal],
    rate: ShownRate,
    part: Document,
    source: Source,
    left: Sequence[AmountsByRate],
    billed: Billed,
) -> tuple[Decimal, Decimal]:
    charges = [n for n, each in enumerate(source.adjustments) if each.type is AdjustmentType.CHARGE]
    before, pending = (
        by_shown_rate(*(each[n] for n in charges))[rate] for each in (billed.adjustments, left)
    )
    done, whole = step[0] - before - pricing.charges_at(rate, part), step[1] - before - pending
    return (done, whole) if whole else step


def amounts_of(document: Document) -> defaultdict[ShownRate, Decimal]:
    """With tax where its prices include it."""
    lines = by_rate((line.rate, amount_of(line, document.currency)) for line in document.lines)
    return by_shown_rate(lines, by_rate((share.rate, share.amount) for share in pricing.shares_of(document)))


def _values(lines: Sequence[Line]) -> AmountsByRate:
    return by_rate((line.rate, line.amount or ZERO) for line in lines)


def _quantity(lines: Sequence[Line]) -> Decimal:
    return sum((line.quantity for line in lines), ZERO)


def _plus(amounts: AmountsByRate, more: AmountsByRate, sign: int = 1) -> AmountsByRate:
    """Without the rates that come to nothing."""
    sums = dict(amounts)
    for rate, amount in more.items():
        sums[rate] = EXACT.add(sums.get(rate, ZERO), sign * amount)
    return {rate: amount for rate, amount in sums.items() if amount}


def by_shown_rate(*amounts: AmountsByRate) -> defaultdict[ShownRate, Decimal]:
    sums: defaultdict[ShownRate, Decimal] = defaultdict(Decimal)
    for rate, amount in (pair for each in amounts for pair in each.items()):
        sums[shown(rate)] += amount
    return sums
