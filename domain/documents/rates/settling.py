"""Settling a source's rates and tax country, when it is converted."""

import datetime as dt
from collections import defaultdict
from decimal import Decimal

from db.model.codes import TaxCategory
from db.model.documents import BY_OWN_TAXES, ZERO, Adjustment, Line, Rate, Share
from db.model.kinds import traits
from db.model.sources import Source
from domain.basics.wording import listed
from domain.documents import pricing
from domain.documents.rates import categories, stated
from domain.documents.rates.sale import Sale
from domain.documents.tax_categories import settled


def has_open_rates(source: Source) -> bool:
    """Then its item rates and its standing parts have a say."""
    return bool(source.marketplace or source.taxes) or any(line.tax_percent is None for line in source.lines)


def settle(
    source: Source, sale: Sale, account_category: TaxCategory | None, target_kind: str, tax_day: dt.date
) -> None:
    """What cannot be known is left open, and noted in `source.unknown`."""
    is_taxed = any(tax.percent or tax.amount for tax in source.taxes)
    is_from_shop = source.states_its_tax or source.marketplace
    is_settled = source.batch_id is not None and (source.tax_country is not None or not sale.is_vat_seller)
    need = None if is_taxed else categories.need_against_accounts(account_category, source, sale)
    if need := need or (None if is_settled else categories.need_against_own(source, sale)):
        source.unknown += (need,)
        return
    account_category = categories.as_sold(account_category, sale)
    if is_from_shop and not (is_taxed or is_settled or stated.stated_rates(source)):
        _explain_no_tax(source, sale, account_category)
        if source.unknown:
            return
    elif not source.states_its_tax:
        source.tax_category = source.tax_category or account_category
    billed = _keep_billed_rates(source) if source.earlier_parts else {}

    if not is_taxed:
        source.remark = categories.home_vat_abroad(source, source.lines, sale)
        _fill_in(source, sale, target_kind, tax_day)
    elif not is_settled and not stated.apply_taxes(source, sale, billed):
        source.unknown += (_unexplained(source, sale),)
        stated.as_one_tax_base(source)
    if sale.company.vat_exempt_reason:
        _exempt(source, sale.company.vat_exempt_reason)


def _explain_no_tax(source: Source, sale: Sale, account_category: TaxCategory | None) -> None:
    source.tax_category = source.tax_category or account_category or categories.of_untaxed(sale)
    if source.taxes and (sale.is_vat_seller or source.tax_category):
        source.taxes, source.stated_total = (), source.payable
    if source.tax_category or not (source.marketplace and sale.is_vat_seller):
        return
    if source.is_business_order and sale.crosses_eu_border:
        source.unknown += ("the buyer's VAT id, since it is an untaxed business order to another EU state",)
        return
    source.prices_include_tax = True  # a marketplace that shows no tax has not worked it out
    for line in source.lines:
        if line.taxable and line.tax_category is None:
            line.tax_percent = None


def _keep_billed_rates(source: Source) -> dict[int | None, Rate]:
    """Returns those that standing parts have, by the id of its line."""
    given_back: defaultdict[int | None, Decimal] = defaultdict(Decimal)
    for line in (line for part in source.rebilled_parts for line in part.lines):
        given_back[line.source_line_id] += line.quantity
    billed: dict[int | None, Line] = {}
    for part in source.earlier_parts:
        for line in part.lines:
            if line.quantity > given_back[line.id] and line.tax_percent is not None:
                billed[line.source_line_id] = line
                source.tax_country = source.tax_country or part.tax_country
    for own in source.lines:
        is_open = own.tax_percent is None or own.rate == BY_OWN_TAXES
        if is_open and own.id in billed and (source.taxes or billed[own.id].rate != BY_OWN_TAXES):
            own.tax_percent, own.tax_category = billed[own.id].rate
    return {line_id: line.rate for line_id, line in billed.items()}


def _fill_in(source: Source, sale: Sale, target_kind: str, tax_day: dt.date) -> None:
    company, category = sale.company, source.tax_category
    rates = stated.stated_rates(source) if sale.is_abroad and not category else set()
    country = sale.tax_country(rates) if category in (None, TaxCategory.STANDARD) else source.tax_country
    country = country or sale.home
    entries: list[Line | Adjustment] = [
        *source.lines,
        *(each for each in source.adjustments if each.has_own_rate),
    ]
    open_entries = [entry for entry in entries if category or entry.tax_percent is None]
    is_undecided = sale.is_distance_sale and company.taxes_at_destination is None and not source.tax_country
    if is_undecided and not rates and any(settled(each.rate, category)[0] is None for each in open_entries):
        source.unknown += (_which_country(sale),)
        return
    # A seller who is not registered charges no tax.
    last_resort = ZERO if traits(target_kind).is_booked and not company.tax_id else None
    unrated = []
    for entry in open_entries:
        item = entry.item if isinstance(entry, Line) else None
        usual = ZERO if company.vat_exempt_reason else sale.usual_rate(item, country, tax_day)
        entry.tax_percent, entry.tax_category = settled(
            entry.rate, category, last_resort if usual is None else usual
        )
        if entry.tax_percent is None:
            unrated.append(entry.item if isinstance(entry, Line) else entry.reason)
    if open_entries or source.earlier_parts:  # whose lines may have given it all its rates
        _settle_shares(source)
    if not unrated:
        source.tax_country = country
    elif country != sale.home:
        source.unknown += (f"an item rate in {country} for {listed(unrated)}, or a tax rate on the line",)


def _settle_shares(source: Source) -> None:
    """A made document's shares stand, as far as they have rates."""
    for share in pricing.shares_of(source):
        share.tax_percent, share.tax_category = settled(share.rate, source.tax_category)
    unrated = [each for each in source.adjustments if any(s.tax_percent is None for s in each.shares)]
    pricing.share_again(source, unrated)


def _exempt(source: Source, reason: str) -> None:
    if source.taxes and not source.tax:
        source.taxes, source.stated_total = (), source.payable
    entries: list[Line | Adjustment | Share] = [
        *source.lines,
        *source.adjustments,
        *pricing.shares_of(source),
    ]
    for entry in entries:
        if entry.rate == (ZERO, None):
            entry.tax_category = TaxCategory.EXEMPT
            source.tax_exemption_reason = source.tax_exemption_reason or reason


def _which_country(sale: Sale) -> str:
    return (
        f"to know whether a sale to a consumer in {sale.destination} is taxed there or in {sale.home} "
        "(say whether the company taxes at the destination, or give the order's tax country or rates)"
    )


def _unexplained(source: Source, sale: Sale) -> str:
    items = [line.item for line in source.lines if line.rate == BY_OWN_TAXES]
    amount = f"its stated tax of {source.tax} {source.currency}"
    has_discount = any(each.sign < 0 and not each.has_own_rate for each in source.adjustments)
    of_discount = "; if its discount is on some lines only, take it off those lines" if has_discount else ""
    if not items:
        return f"tax rates on its lines that come to {amount}{of_discount}"
    country = sale.tax_country(stated.stated_rates(source))
    unrated = [item for item in items if sale.item_rate(item, country) is None]
    if not unrated:
        return (
            f"a tax that agrees with the item rates of {listed(items)}, which do not come to {amount} "
            f"(correct the order's tax or those rates{of_discount})"
        )
    return (
        f"the tax rates of {listed(unrated)}, which {amount} does not tell "
        f"(give those items their rates, or give each line its own{of_discount})"
    )
