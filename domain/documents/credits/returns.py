"""The credit notes for a return that names what it returns: one for each invoice that it takes from."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal, localcontext
from itertools import groupby
from typing import NamedTuple

from db.model.codes import AdjustmentType, Reason
from db.model.documents import BY_OWN_TAXES, EXACT, HUNDRED, MILLIONTH, ZERO, Document, Line
from db.model.kinds import CREDIT_NOTE
from db.model.sources import Source, SourceLine
from domain.basics.currencies import MINOR_UNITS
from domain.basics.errors import Refusal, refusal
from domain.basics.wording import listed, plain
from domain.documents.composing import compose
from domain.documents.composing.compose import Quantities
from domain.documents.composing.discounts import with_discounts
from domain.documents.credits.asks import CANCELLATION, REFUND, Ask, asks_of
from domain.documents.credits.balance import Balance, Charge
from domain.documents.credits.draft import (
    NOT_REFUNDED,
    Draft,
    check_within,
    exceeds,
    goods_of,
    name_of,
    only_order,
    takes_last_lines,
)
from domain.documents.credits.figures import Base, sum_of
from domain.documents.money import fraction_of, percent_of, price_for, rounded, share_out, total, worth
from domain.documents.tax_categories import ShownRate, shown

_ONE = Decimal(1)


class _Piece(NamedTuple):
    """A line for some of the money that is asked for, and how much of it."""

    line: Line
    amount: Decimal


def credit_notes(
    source: Source, quantities: Quantities, balances: Sequence[Balance], date: dt.date
) -> list[tuple[Source, Document]]:
    """Each with its invoice. `balances` are newest first. There are none for a refund that is credited."""
    balances = sorted(balances, key=_how_paid, reverse=source.prepaid)
    with localcontext(EXACT):
        asks = asks_of(source, quantities, [credit for each in balances for credit in each.invoice.credits])
        asked, most = total([ask.amount for ask in asks]), _still_to_refund(source, balances)
        if most is not None and most <= 0:
            return []
        if is_cut := most is not None and most < asked:
            cut = share_out(most or ZERO, [ask.amount for ask in asks], source.currency)
            for ask, amount in zip(asks, cut, strict=True):
                ask.amount = amount
        if source.refund_total is not None:
            _take_items_rates(asks, balances)
        return _Return(source, asks, balances, date, has_goods=not is_cut).credit_notes()


def _how_paid(balance: Balance) -> int:
    """Not at all, in part or wholly. Money goes back where it came in, and other credits lower a debt."""
    return bool(balance.invoice.paid) + (not balance.invoice.due_amount)


def _take_items_rates(asks: Sequence[Ask], balances: Sequence[Balance]) -> None:
    """An import names only the item that a refund is for, since its order may have had no rates yet."""
    billed = {line.item: (each, shown(line.rate)) for each in reversed(balances) for line in each.lines}
    for ask in asks:
        if not ask.has_rate and ask.line.item in billed:
            balance, rate = billed[ask.line.item]
            percent = balance.invoiced[rate].percent if rate == BY_OWN_TAXES else rate[0]
            ask.line = replace(ask.line, tax_percent=percent, tax_category=None)


def _still_to_refund(source: Source, balances: Sequence[Balance]) -> Decimal | None:
    """A later refund of the order may have been credited first, and knew of a higher total."""
    if source.refund_total is None:
        return None
    known = [credit.refund_total or ZERO for each in balances for credit in each.credit_notes]
    return max([source.refund_total, *known]) - total([each.refunded_total for each in balances])


class _Return:
    """Goods come first, then the invoice's charges, and other money takes what those leave."""

    def __init__(
        self, source: Source, asks: list[Ask], balances: Sequence[Balance], date: dt.date, *, has_goods: bool
    ) -> None:
        self._source, self._balances, self._currency = source, balances, source.currency
        self._is_refund = source.refund_total is not None
        is_total = source.stated_total is not None and not source.tax
        self._with_tax = source.prices_include_tax or self._is_refund or is_total
        self._pieces: defaultdict[Ask, list[_Piece]] = defaultdict(list)
        self._asked: defaultdict[tuple[Draft, ShownRate], Decimal] = defaultdict(Decimal)  # for goods
        self._of_charges: defaultdict[tuple[Draft, int, ShownRate], Decimal] = defaultdict(Decimal)
        self._asks = asks
        self._items = {line.item for each in balances for line in each.lines if not line.is_negative}
        goods = [x for x in asks if x.line.id and x.line.stocked and not x.line.is_negative]
        self._goods = [ask for ask in goods if has_goods and ask.line.item in self._items]
        own = set(self._goods)
        self._money = [ask for ask in asks if ask not in own]
        self._taken = self._choose_lines()
        self._drafts = [self._draft(*each, date) for each in zip(balances, self._taken, strict=True)]

    def credit_notes(self) -> list[tuple[Source, Document]]:
        self._keep_back()
        rest = {ask: self._take_charges(ask) for ask in self._money}
        for draft, taken in zip(self._drafts, self._taken, strict=True):
            quantities = {line.id: quantity for _, line, quantity in taken}
            if draft.balance.has_returns and takes_last_lines(draft.balance, quantities):
                draft.deduct_earlier_money(draft.amounts, draft.balance)
            if draft.document.lines:
                draft.take_rounding()
        for ask in sorted(self._money, key=lambda ask: (ask.amount <= 0, not ask.has_rate)):
            if ask.amount < 0:
                self._take_off(ask)
            elif rest[ask] or ask not in self._pieces:
                self._take_money(ask, rest[ask])
        for ask, pieces in self._pieces.items():
            _complete_lines(ask, pieces)
        return [(each.balance.invoice, self._finished(each)) for each in self._drafts if each.document.lines]

    def _choose_lines(self) -> list[list[tuple[Ask, SourceLine, Decimal]]]:
        """For each invoice, what the goods use up of its lines: by nearest price, then by number."""
        chosen: list[list[tuple[Ask, SourceLine, Decimal]]] = [[] for _ in self._balances]
        left = {line.id: line.pending for each in self._balances for line in each.lines}
        by_item: defaultdict[str, list[tuple[int, SourceLine]]] = defaultdict(list)
        for place, balance in enumerate(self._balances):
            for line in (line for line in balance.lines if not line.is_negative):
                by_item[line.item].append((place, line))
        for ask in self._goods:
            wanted, price, lines = ask.quantity, worth(ask.line, _ONE), by_item[ask.line.item]
            self._check_price(ask, lines)
            for place, line in sorted(
                lines, key=lambda x: (x[0], abs(worth(x[1], _ONE) - price), x[1].number != ask.line.number)
            ):
                if (quantity := min(wanted, left[line.id])) > 0:
                    chosen[place].append((ask, line, quantity))
                    wanted, left[line.id] = wanted - quantity, left[line.id] - quantity
            if wanted:
                what = f"{plain(ask.quantity)} of {ask.line.item}"
                raise exceeds(what, plain(ask.quantity - wanted), self._named)
        return chosen

    def _check_price(self, ask: Ask, lines: Sequence[tuple[int, SourceLine]]) -> None:
        """A price may overlook the invoice's discounts, or that its tax is added. Any more is a mistake."""
        prices = []
        for place, line in lines:
            balance, price = self._balances[place], max(line.unit_price, worth(line, _ONE))
            percent = (
                ZERO if balance.invoice.prices_include_tax else balance.invoiced[shown(line.rate)].percent
            )
            prices.append(rounded(percent_of(price, HUNDRED + percent), self._currency))
        cent = MINOR_UNITS[self._currency]  # both the price and the amount are rounded
        if ask.amount > (max(prices) + cent) * ask.quantity + cent:
            price = rounded(fraction_of(ask.amount, _ONE, ask.quantity), self._currency)
            message = (
                f"This would credit {ask.line.item} at {price} {self._currency}, "
                f"and {self._named} has it at {max(prices)} with tax."
            )
            raise refusal(Reason.EXCEEDS_INVOICE, message)

    def _draft(
        self, balance: Balance, taken: Sequence[tuple[Ask, SourceLine, Decimal]], date: dt.date
    ) -> Draft:
        """With the goods as they were billed, and their share of the discounts. Charges must be asked for."""
        if not taken:
            return Draft(balance, compose.without_lines(balance.invoice, balance.lines, CREDIT_NOTE, date))
        quantities: defaultdict[int, Decimal] = defaultdict(Decimal)
        for _, billed, quantity in taken:
            quantities[billed.id] += quantity
        credit = goods_of(balance, with_discounts(balance.invoice, dict(quantities), ()), date)
        credit.adjustments = tuple(x for x in credit.adjustments if x.type is AdjustmentType.ALLOWANCE)
        draft, made = Draft(balance, credit), {line.source_line_id: line for line in credit.lines}
        for line in credit.lines:
            line.credited_line_id, line.source_line_id, line.source_quantity = line.source_line_id, None, ZERO
        for ask, billed, quantity in taken:
            line = made[billed.id]
            if quantity < line.quantity:  # another line of the return has the rest
                line = compose.split_off(line, quantity, self._currency)
                credit.lines.insert(credit.lines.index(made[billed.id]), line)
            self._link(draft, line, ask, quantity)
        for line in (line for line in credit.lines if not line.source_line_id):
            if same := next((x for x in self._money if x.amount < 0 and x.line.item == line.item), None):
                self._money.remove(same)  # the return repeats the invoice's discount
                self._link(draft, line, same, same.quantity)
        return draft

    def _link(self, draft: Draft, line: Line, ask: Ask, quantity: Decimal) -> None:
        line.source_line_id, line.source_quantity = ask.line.id, quantity
        self._asked[draft, shown(line.rate)] += fraction_of(ask.amount, quantity, ask.quantity)

    def _keep_back(self) -> None:
        """What the goods were billed for beyond the return's prices, unless that is only rounding."""
        billed = {
            (draft, rate): figures.amount(self._with_tax)
            for draft in self._drafts
            for rate, figures in draft.taken.items()
        }
        kept = rounded(total([*billed.values()]) - total([*self._asked.values()]), self._currency)
        is_converted = any(x.invoice.prices_include_tax != self._with_tax for x in self._balances)
        slack = total([_ONE + (ask.quantity / 2 if is_converted else ZERO) for ask in self._goods])
        if kept > slack * MINOR_UNITS[self._currency]:
            gaps = [max(amount - self._asked[key], ZERO) for key, amount in billed.items()]
            shares = dict(zip(billed, share_out(kept, gaps, self._currency), strict=True))
            for draft in self._drafts:
                amounts = {rate: shares[draft, rate] for rate in draft.taken}
                draft.deduct(NOT_REFUNDED, amounts, self._with_tax, only_order(draft.balance))

    def _take_charges(self, ask: Ask) -> Decimal:
        """Money that is called like a charge of the invoice gives that back. Returns what is still asked."""
        names = {(name or "").casefold() for name in (ask.line.item, ask.line.description)}
        wanted, is_charge = ask.amount, False
        for draft in self._drafts if ask.amount > 0 else ():
            named = [x for x in draft.balance.charges if x.reason.casefold() in names]
            charges = [x for x in named if not ask.has_rate or self._is_at(ask, draft, x.rate)]
            is_charge |= bool(charges)
            rooms = [self._left_of(each, draft) for each in charges]
            if (amount := min(wanted, total(rooms))) > 0:
                wanted -= amount
                for charge, share in zip(charges, share_out(amount, rooms, self._currency), strict=True):
                    if share:
                        line = self._add(draft, ask, charge.rate, share, Base.CHARGES)
                        line.credited_position = charge.position
                        self._of_charges[draft, charge.position, charge.rate] += share
                        line.order_number = draft.balance.invoice.adjustments[charge.position].order_number
        if is_charge and wanted and not self._is_refund:
            what = f"{ask.amount} {self._currency} for {ask.line.description or ask.line.item}"
            raise exceeds(what, str(ask.amount - wanted), f"that charge on {self._named}")
        return wanted

    def _left_of(self, charge: Charge, draft: Draft) -> Decimal:
        """A refund takes no more of a charge than its rate has left, since it must not fail."""
        left = charge.left.amount(self._with_tax) - self._of_charges[draft, charge.position, charge.rate]
        return max(min(left, draft.room(charge.rate).gross) if self._is_refund else left, ZERO)

    def _is_at(self, ask: Ask, draft: Draft, rate: ShownRate) -> bool:
        percent, category = ask.line.rate
        own = draft.balance.invoiced[rate].percent if rate == BY_OWN_TAXES else rate[0]
        return percent in (None, own) and category in (None, rate[1])

    def _take_money(self, ask: Ask, wanted: Decimal) -> None:
        """A shop's refund only prefers its rate, since a credit by hand may have used that up."""
        if ask.has_rate:
            wanted = self._take_at_rate(ask, wanted)
            if wanted and not self._is_refund:
                raise self._beyond(ask, wanted)
        if self._is_refund:
            for _, alike in groupby(self._drafts, lambda draft: _how_paid(draft.balance)):
                wanted = self._spread(list(alike), ask, wanted)
        for draft in self._drafts_for(ask):
            wanted = self._take_shared(draft, ask, wanted)
        if wanted:
            raise self._beyond(ask, wanted)
        if ask not in self._pieces:  # it is for nothing, and still needs a line
            draft = next((each for each in self._drafts if each.document.lines), self._drafts[0])
            self._add(draft, ask, next(iter(draft.taken or draft.balance.left)), ZERO)

    def _drafts_for(self, ask: Ask) -> list[Draft]:
        """Those whose invoices have its item come first."""
        return sorted(self._drafts, key=lambda draft: ask.line.item not in draft.balance.rates_by_item)

    def _take_at_rate(self, ask: Ask, wanted: Decimal) -> Decimal:
        for draft in self._drafts_for(ask):
            rooms = self._rooms(draft)
            own = {rate: room for rate, room in rooms.items() if room > 0 and self._is_at(ask, draft, rate)}
            most = draft.total_room if self._with_tax else total([*rooms.values()])
            if (amount := min(wanted, total([*own.values()]), most)) > 0:
                self._share(draft, ask, amount, own)
                wanted -= amount
                if not self._with_tax:
                    draft.take_rounding()
        return wanted

    def _spread(self, drafts: Sequence[Draft], ask: Ask, wanted: Decimal) -> Decimal:
        """A shop refunds an order, so each invoice bears its share. Returns what is still asked."""
        rooms = [max(draft.total_room, ZERO) for draft in drafts]
        shares = share_out(min(wanted, total(rooms)), rooms, self._currency)
        for draft, share in zip(drafts, shares, strict=True):
            wanted -= share - self._take_shared(draft, ask, share)
        return wanted

    def _take_shared(self, draft: Draft, ask: Ask, wanted: Decimal) -> Decimal:
        """Returns what is still asked. With tax, all that is left includes the invoice's rounding."""
        rooms, credit = self._rooms(draft), draft.document
        rated = total([*rooms.values()])
        amount = min(wanted, draft.total_room if self._with_tax else rated)
        if amount <= 0:
            return wanted
        takes_all = self._with_tax and (amount == draft.total_room or amount > rated)
        rounding = draft.balance.rounding_left - credit.rounding
        shared = rated if takes_all and rounding else amount
        self._share(draft, ask, shared, rooms)
        credit.rounding += amount - shared
        if not self._with_tax:
            draft.take_rounding()
        return wanted - amount

    def _take_off(self, ask: Ask) -> None:
        """A line below zero, such as a fee, lowers what the other lines credit."""
        wanted = -ask.amount
        for draft in self._drafts:
            taken = {rate: each.amount(self._with_tax) for rate, each in draft.taken.items()}
            own = {
                x: y for x, y in taken.items() if y > 0 and (not ask.has_rate or self._is_at(ask, draft, x))
            }
            if (amount := min(wanted, total([*own.values()]))) > 0:
                self._share(draft, ask, -amount, own)
                wanted -= amount
        if wanted:
            message = (
                f"{ask.line.item} takes {wanted} {self._currency} more off than the other lines credit"
                f"{' at its rate' if ask.has_rate else ''}, and a credit cannot be below zero."
            )
            raise refusal(Reason.NEGATIVE_TOTAL, message)

    def _rooms(self, draft: Draft) -> dict[ShownRate, Decimal]:
        return {rate: draft.room(rate).amount(self._with_tax) for rate in draft.balance.left}

    def _share(self, draft: Draft, ask: Ask, amount: Decimal, weights: dict[ShownRate, Decimal]) -> None:
        shares = dict(zip(weights, share_out(amount, [*weights.values()], self._currency), strict=True))
        for rate in [rate for rate, share in shares.items() if share] or list(shares)[:1]:
            line = self._add(draft, ask, rate, shares[rate])
            if self._names_something(ask) and rate not in draft.balance.rates_by_item.get(line.item, ()):
                line.item = line.description = REFUND

    def _names_something(self, ask: Ask) -> bool:
        """Whether it is called after something sold. A shop's refund may be for what is not billed yet."""
        if not ask.line.id or ask.amount <= 0:
            return False
        return ask.line.item in self._items or (
            self._is_refund and ask.line.item not in (REFUND, CANCELLATION)
        )

    def _add(self, draft: Draft, ask: Ask, rate: ShownRate, amount: Decimal, base: Base = Base.BOTH) -> Line:
        line = Line(0, ask.line.item, _ONE, ZERO, ask.line.description, stocked=False)
        line.tax_percent, line.tax_category = draft.rate_as_stated(rate)
        line.amount = rounded(draft.take(rate, amount, self._with_tax, base), self._currency)
        line.source_line_id, line.order_number = ask.line.id or None, only_order(draft.balance)
        draft.document.lines.append(line)
        self._pieces[ask].append(_Piece(line, amount))
        return line

    def _beyond(self, ask: Ask, lacking: Decimal) -> Refusal:
        asked = total([each.amount for each in self._asks])
        tax = "" if self._with_tax else " before tax"
        left = total([x.left_total if self._with_tax else sum_of(x.left, False) for x in self._balances])
        if asked > left or not ask.has_rate:
            asked = max(asked, left + lacking)
            return exceeds(f"{asked} {self._currency}{tax}", str(rounded(left, self._currency)), self._named)
        rate = ask.line.tax_category if ask.line.tax_percent is None else f"{plain(ask.line.tax_percent)}%"
        what = f"{ask.amount} {self._currency}{tax} at {rate}"
        return exceeds(what, str(rounded(ask.amount - lacking, self._currency)), self._named)

    @property
    def _named(self) -> str:
        return listed(map(name_of, self._balances))

    def _finished(self, draft: Draft) -> Document:
        credit, source = draft.priced(self._source.prepaid), self._source
        check_within(draft.balance, credit)
        if draft.balance.orders is not None:
            check_within(Balance(draft.balance.invoice), credit)
        credit.source_number, credit.source_date = source.number, source.date
        credit.branch, credit.note, credit.attributes = source.branch, source.note, source.attributes
        credit.refund_total = source.refund_total
        for line in credit.lines:
            line.source_document_kind = source.kind
        return credit


def _complete_lines(ask: Ask, pieces: Sequence[_Piece]) -> None:
    """Each line uses up its share of the return's. One that stands alone also shows that line's quantity."""
    if len(pieces) == 1 and pieces[0].line.item == ask.line.item:
        pieces[0].line.quantity, pieces[0].line.unit = ask.quantity, ask.line.unit
    weights = [abs(piece.amount) or MILLIONTH for piece in pieces]
    quantities = _in_turn(ask.quantity if ask.line.id else ZERO, weights)
    for (line, _), quantity, stated in zip(pieces, quantities, _in_turn(ask.stated, weights), strict=True):
        line.source_quantity, line.exact_amount = quantity, stated
        line.unit_price = Decimal(plain(price_for(line, line.amount or ZERO) + 0))


def _in_turn(whole: Decimal, weights: Sequence[Decimal]) -> Iterator[Decimal]:
    so_far, given, all_weights = ZERO, ZERO, total(weights)
    for weight in weights:
        so_far += weight
        due = Decimal(plain(fraction_of(whole, so_far, all_weights).quantize(MILLIONTH)))
        yield due - given
        given = due
