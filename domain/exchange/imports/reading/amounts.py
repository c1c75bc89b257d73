"""A file's flat columns for shipping, discount and tax, as a document's adjustments and taxes."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from db.model.codes import AdjustmentType
from db.model.documents import ANY_TAX, HUNDRED, ZERO, Adjustment, DocumentTax, GivenHeader
from db.model.setup import CompanyRow
from domain.basics.currencies import MINOR_UNITS
from domain.basics.territories import WITH_SALES_TAX
from domain.documents.money import percent_of, rounded
from domain.documents.tax_categories import COLLECTED
from domain.documents.translations import translated
from domain.exchange.imports.layouts.layout import ShopLayout
from domain.exchange.imports.reading import line_taxes
from domain.exchange.imports.reading.figures import Extras, FileLine, FileTotals
from domain.exchange.imports.values.codes import name_and_rate

REASONS = {"shipping": "Shipping", "fee": "Fees", "discount": "Discount"}  # of the adjustments, by column


class _Way(NamedTuple):
    """One way in which shops add up an order. No column says which, so the stated total decides."""

    prices_include_tax: bool = False
    prices_include_discount: bool = False
    lacks_marketplace_tax: bool = False


def settle(
    document: GivenHeader,
    totals: FileTotals,
    lines: Sequence[FileLine],
    shop: ShopLayout | None,
    company: CompanyRow,
) -> None:
    """Gives the document what the file's own columns mean. The lines' amounts are added to `totals`."""
    currency = document.currency.upper()
    unit = MINOR_UNITS.get(currency, ZERO)
    are_the_lines = not (totals.shipping_amount or totals.fee_amount or totals.discount_amount)
    if are_the_lines and document.marketplace and totals.prices_include_tax and len(lines) > 1:
        _take_off_discounts(lines)
    has_only_rows = are_the_lines and totals.tax_amount is None and totals.stated_total is None
    is_promoted = has_only_rows and any(line.discount_amount for line in lines)
    if shop and unit and is_promoted and totals.prices_include_tax:
        line_taxes.tax_what_was_charged(lines, line_taxes.lawful_rates(document, company), currency)
    _add(totals, lines)
    is_unstated = totals.tax_amount is None and not totals.named_taxes
    has_only_line_taxes = is_unstated and any(line.stated_tax for line in lines)
    _state_own_taxes(totals, lines)
    if totals.tax_amount is None:
        line_taxes.name_rates(totals, lines, unit, prices_include_tax=False)

    way = _way(totals, lines, unit, shop)
    document.prices_include_tax, document.stated_total = way.prices_include_tax, totals.stated_total
    if way.prices_include_discount:
        totals.discount_amount = ZERO
    if unit and totals.discount_amount:
        _move_own_discounts(totals, lines, currency)
    document.adjustments = tuple(_adjustments(totals))
    total_shows_tax = totals.stated_total is not None and not way.prices_include_tax
    may_lack_tax = has_only_line_taxes and document.adjustments and not total_shows_tax
    if unit and may_lack_tax and (lawful := line_taxes.lawful_rates(document, company)):
        line_taxes.extend_to_adjustments(totals, lines, lawful, currency, way.prices_include_tax)

    if way.lacks_marketplace_tax and document.marketplace and document.stated_total is not None:
        if _was_paid_on_top(document, totals, unit):
            document.stated_total += totals.marketplace_tax_amount
            way = way._replace(lacks_marketplace_tax=False)
        else:
            said = translated(COLLECTED, company.language).format(collector=document.marketplace)
            document.note = "\n".join(filter(None, [document.note, said]))
    if totals.marketplace_tax_amount and not way.lacks_marketplace_tax:
        document.taxes = _with_marketplace_tax(totals, lines, document.marketplace)
    else:
        document.taxes = _taxes(totals, lines)
        if totals.tax_amount:
            if shop and shop.names_collector:
                document.marketplace = None  # or the seller's tax would pass for the marketplace's
            line_taxes.name_rates(totals, lines, unit, prices_include_tax=way.prices_include_tax)
            if shop and unit and are_the_lines and document.adjustments and way.prices_include_tax:
                _part_by_rate(document, lines, company)


def _was_paid_on_top(document: GivenHeader, totals: FileTotals, unit: Decimal) -> bool:
    """A marketplace's tax that adds nothing to the total may also be part of the prices, as VAT is."""
    if (document.ship_to_country or document.buyer.country) in WITH_SALES_TAX:
        return True
    on_total = percent_of(document.stated_total or ZERO, totals.marketplace_tax_percent or ZERO)
    return bool(on_total) and abs(on_total - totals.marketplace_tax_amount) <= unit


def _add(totals: Extras, lines: Sequence[FileLine]) -> Extras:
    for line in lines:
        totals.shipping_amount += line.shipping_amount
        totals.fee_amount += line.fee_amount
        totals.discount_amount += line.discount_amount
        totals.marketplace_tax_amount += line.marketplace_tax_amount
        if line.tax_amount is not None:
            totals.tax_amount = (totals.tax_amount or ZERO) + line.tax_amount
    totals.discount_amount = abs(totals.discount_amount)  # shops write it with either sign
    return totals


def _take_off_discounts(lines: Sequence[FileLine]) -> None:
    """Without a tax to show its rate, a row's discount would be shared among all the order's rates."""
    if any(line.tax_amount or line.stated_tax or line.marketplace_tax_amount for line in lines):
        return
    for line in lines:
        discount = abs(line.discount_amount)
        if line.amount and discount != line.shipping_amount and discount <= line.amount:
            line.amount, line.discount_amount = line.amount - discount, ZERO


def _move_own_discounts(totals: FileTotals, lines: Sequence[FileLine], currency: str) -> None:
    """What was taken off one line has that line's rate. Only the rest of the discount follows all lines."""
    own = [line for line in lines if 0 < line.own_discount <= line.worth and not line.discount_percent]
    if sum(line.own_discount for line in own) > totals.discount_amount:
        return
    for line in own:
        worth = line.worth
        left, percent = worth - line.own_discount, Decimal(round(line.own_discount * HUNDRED / worth))
        if line.amount is None and rounded(percent_of(worth, HUNDRED - percent), currency) == left:
            line.discount_percent = percent
        else:
            line.amount, line.unit_price = left, None
        totals.discount_amount -= line.own_discount


def _state_own_taxes(totals: FileTotals, lines: Sequence[FileLine]) -> None:
    if totals.tax_amount is None:
        if own := [line.stated_tax for line in lines if line.stated_tax is not None]:
            totals.tax_amount = sum(own, ZERO)
    # A row's tax is on its goods alone where nothing else is charged, and no row stands for the others.
    elif not (totals.shipping_amount or totals.fee_amount) and all(
        line.tax_amount is not None and line.stated_tax is None for line in lines
    ):
        for line in lines:
            line.stated_tax = line.tax_amount
    for line in lines if totals.tax_amount == 0 else ():
        line.stated_tax = None


def _adjustments(part: Extras, percent: Decimal | None = None) -> Iterator[Adjustment]:
    signed = part.shipping_amount, part.fee_amount, -part.discount_amount
    for reason, amount in zip(REASONS.values(), signed, strict=True):
        if amount:
            type_ = AdjustmentType.CHARGE if amount > 0 else AdjustmentType.ALLOWANCE
            yield Adjustment(type_, reason, abs(amount), tax_percent=percent)


def _part_by_rate(document: GivenHeader, lines: Sequence[FileLine], company: CompanyRow) -> None:
    """Where rows bear different rates, each one's shipping and discount have its rate, not a share of all."""
    lawful = line_taxes.lawful_rates(document, company) if len(lines) > 1 else set()
    groups = line_taxes.by_shown_rate(lines, lawful, document.currency.upper())
    if len(groups) < 2 or any(line.tax_percent is not None or not line.taxable for line in lines):
        return
    document.adjustments = ()
    for rate, own in groups.items():
        document.adjustments += tuple(_adjustments(_add(Extras(), own), rate))
        for line in own:
            line.tax_percent = rate


def _way(totals: FileTotals, lines: Sequence[FileLine], unit: Decimal, shop: ShopLayout | None) -> _Way:
    """The way that comes nearest to the stated total, if any comes within rounding."""
    usual = _Way(bool(totals.prices_include_tax))
    if (stated := totals.stated_total) is None:
        return usual
    worth = sum((line.worth for line in lines), ZERO)
    rated = sum((percent_of(line.worth, line.tax_percent) for line in lines if line.tax_percent), ZERO)

    def gap(way: _Way, goods: Decimal = worth) -> Decimal:
        net = goods + totals.shipping_amount + totals.fee_amount
        net -= ZERO if way.prices_include_discount else totals.discount_amount
        added = totals.tax_amount or (rated * net / goods if goods else ZERO)
        added += ZERO if way.lacks_marketplace_tax else totals.marketplace_tax_amount
        return abs(net + (ZERO if way.prices_include_tax else added) - stated)

    bases = [False, True] if totals.prices_include_tax is None else [totals.prices_include_tax]
    discounts = (False, True) if totals.discount_amount else (False,)
    collected = (False, True) if totals.marketplace_tax_amount else (False,)
    ways = [_Way(*each) for each in product(bases, discounts, collected)]
    nearest = min(ways, key=gap)
    if gap(nearest) <= unit * len(lines):
        return nearest
    # A shop's order is held now, and may yet be billed for what its lines come to.
    if shop and shop.rounds_net_prices:
        return usual._replace(prices_include_discount=True)
    if shop and (subtotal := totals.subtotal_amount) is not None:
        nearest = min(ways, key=lambda way: gap(way, subtotal))
    return _Way(nearest.prices_include_tax) if shop else usual


def _with_marketplace_tax(
    totals: FileTotals, lines: Sequence[FileLine], marketplace: str | None
) -> tuple[DocumentTax, ...]:
    if not marketplace:
        totals.tax_amount = (totals.tax_amount or ZERO) + totals.marketplace_tax_amount
        return _taxes(totals, lines)
    theirs = DocumentTax(
        ANY_TAX, totals.marketplace_tax_percent or None, totals.marketplace_tax_amount, marketplace
    )
    if totals.tax_amount:
        return (*_taxes(totals, lines), theirs)
    for line in lines:
        line.tax_percent = None  # the seller's rate is not what the marketplace has charged
    return (theirs,)


def _taxes(totals: FileTotals, lines: Sequence[FileLine]) -> tuple[DocumentTax, ...]:
    """The named taxes if they explain the whole amount, and otherwise that amount as one tax."""
    amount, named = totals.tax_amount, totals.named_taxes
    if named and amount in (None, sum(each.amount or ZERO for each in named)):
        return tuple(_tax(each.name, each.amount) for each in named)
    if amount is None or (not amount and totals.stated_total is not None):
        return ()
    tax = _tax(totals.tax_name or (named[0].name if len(named) == 1 and amount else None), amount)
    # One rate on every line is the rate of the stated tax.
    if len(rates := {line.tax_percent for line in lines}) == 1 and None not in rates:
        tax.percent = rates.pop()
        for line in lines:
            line.tax_percent = None
    return (tax,)


def _tax(label: str | None, amount: Decimal | None) -> DocumentTax:
    name, percent = name_and_rate(label or ANY_TAX)
    return DocumentTax(name or ANY_TAX, percent, amount)
