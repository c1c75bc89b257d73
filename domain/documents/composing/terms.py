"""Filling in what a source leaves to its account and its company."""

import datetime as dt
from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter

from stdnum.de import leitweg

from db.model.codes import TaxCategory
from db.model.documents import Document, Party, Seller
from db.model.fields import copier
from db.model.kinds import DELIVERY_NOTE, traits
from db.model.setup import AccountRow
from db.model.sources import Source
from domain.documents.buyers import has_identity, merging_key, name_key, tax_id_key
from domain.documents.composing.references import tax_day
from domain.documents.german_rules import follows_german_rules
from domain.documents.rates.sale import NO_ITEM_RATES, ItemRates, Sale, where_to
from domain.documents.rates.settling import settle

_NO_ACCOUNT = AccountRow()

SHIP_TO = tuple(f"ship_to_{each}" for each in ("name", "address", "city", "postal_code", "region", "country"))

_ship_to = attrgetter(*SHIP_TO)
_buyers_address = attrgetter(*(each.replace("ship_to_", "buyer.") for each in SHIP_TO))
_is_leitweg_id = lru_cache(maxsize=1_024)(leitweg.is_valid)
_as_party = copier(Party, Party)
_as_seller = lru_cache(maxsize=256)(copier(Seller, Seller))


def takes_company_rate(source: Source, target_kind: str) -> bool:
    """Whether its target needs the company's exchange rate. A credit note keeps its invoice's, or none."""
    is_open = source.exchange_rate is None and source.issuer.currency not in (None, source.currency)
    return is_open and traits(target_kind).is_booked and not traits(source.kind).is_booked


def fill_in(
    source: Source,
    target_kind: str,
    item_rates: ItemRates = NO_ITEM_RATES,
    target_date: dt.date | None = None,
) -> None:
    """Afterwards the source has the parties and rates that its target is to have."""
    own, issuer = traits(source.kind), source.issuer
    if own.is_booked and source.batch_id is not None:  # a credit note mirrors its invoice
        return
    is_purchase = is_bought(source.kind, target_kind)
    account = _NO_ACCOUNT if is_purchase else source.customer or _NO_ACCOUNT
    source.seller = _as_seller(issuer)
    source.names_nobody = not source.buyer.name
    if source.batch_id is None:
        source.has_own_name = bool(source.buyer.name)
        source.has_own_email = source.buyer.email not in (None, account.email)
    source.language = account.language or issuer.language
    source.invoice_format = account.invoice_format or issuer.invoice_format
    is_the_account = account is not _NO_ACCOUNT and _take_from_account(source, account)
    if own.is_booked or is_purchase:
        return
    for line in source.lines:
        line.stocked = line.stocked and not line.is_negative
    category = account.tax_category if is_the_account else None
    day = tax_day(source, target_kind, target_date or source.date)
    settle(source, Sale(source, issuer, item_rates), category, target_kind, day)


def is_bought(source_kind: str, target_kind: str) -> bool:
    """Then the account is a supplier, and the company's own terms of sale do not apply."""
    return traits(source_kind).is_bought or traits(target_kind).is_bought


def _take_from_account(source: Source, account: AccountRow) -> bool:
    """Returns whether the buyer is that account."""
    source.buyer, is_the_account = _buyer(source.buyer, account)
    own, usual = source.buyer_reference, account.buyer_reference
    if own and usual and _is_leitweg_id(usual) and not _is_leitweg_id(own):  # only that routes the invoice
        source.buyer_reference, source.customer_order_number = usual, source.customer_order_number or own
    for name in ("buyer_reference", "payment_days", "due_at_month_end"):
        if getattr(source, name) is None:
            setattr(source, name, getattr(account, name))
    return is_the_account


@lru_cache(maxsize=1_024)
def _buyer(own: Party, account: AccountRow) -> tuple[Party, bool]:
    """Name, address and tax id come from one place together."""
    buyer = own if has_identity(own) else _as_party(account)
    is_the_account = buyer is not own or (own.tax_id is not None and tax_id_key(own) == tax_id_key(account))
    reached = replace(buyer, email=own.email or account.email, endpoint=own.endpoint or account.endpoint)
    return reached, is_the_account


def ship_to_key(document: Document) -> Hashable:
    """Equal where the goods go to one address, which is the buyer's unless another is given."""
    given = _ship_to(document)
    return tuple(map(name_key, given if any(given) else _buyers_address(document)))


def _has_one_address(source: Source, target_kind: str) -> bool:
    """An intra-Community supply must say where it went, and Germany's rules then want the town."""
    if target_kind == DELIVERY_NOTE:
        return True
    return follows_german_rules(source, source.invoice_format) and any(
        each.tax_category is TaxCategory.INTRA_COMMUNITY for each in (*source.lines, *source.adjustments)
    )


def merge_key(source: Source, target_kind: str) -> Hashable:
    """Equal for the sources that one document may cover."""
    if source.account is None or source.prepaid or source.paid_amount or source.states_its_tax:
        return source.id
    return (
        source.account,
        source.currency,
        source.exchange_rate,
        merging_key(source.buyer, source.customer or _NO_ACCOUNT),
        source.buyer.country,
        source.ship_to_country or source.buyer.country,
        where_to(source),
        _has_one_address(source, target_kind) and ship_to_key(source),
        source.needs_shipping is False,
        source.tax_country,
        source.tax_category,
        source.tax_exemption_reason,
        source.prices_include_tax,
    )
