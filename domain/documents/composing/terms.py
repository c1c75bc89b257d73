"""Filling in what a source leaves to its account and its company."""

from collections.abc import Hashable
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from db.model.documents import ZERO, Adjustment, Line, Party, Seller, Share
from db.model.fields import copier
from db.model.kinds import traits
from db.model.setup import AccountRow, CompanyRow
from db.model.sources import Source
from domain.documents.buyers import has_identity, name_key, street_key, tax_id_key
from domain.documents.pricing import shares_of
from domain.documents.tax_categories import settled

_NO_ACCOUNT = AccountRow()

_as_party = copier(Party, Party)
_as_seller = lru_cache(maxsize=256)(copier(Seller, Seller))


def fill_in(source: Source, target_kind: str) -> None:
    """Afterwards the source has the parties and rates that its target is to have."""
    own, issuer = traits(source.kind), source.issuer
    if own.is_booked and source.batch_id is not None:  # a credit note mirrors its invoice
        return
    is_purchase = is_bought(source.kind, target_kind)
    account = _NO_ACCOUNT if is_purchase else source.customer or _NO_ACCOUNT
    source.seller = _as_seller(issuer)
    source.language = account.language or issuer.language
    source.invoice_format = account.invoice_format or issuer.invoice_format
    is_the_account = account is not _NO_ACCOUNT and _take_from_account(source, account)
    if own.is_booked or is_purchase:
        return
    for line in source.lines:
        line.stocked = line.stocked and not line.is_negative
    if not source.states_its_tax:
        source.tax_category = source.tax_category or (account.tax_category if is_the_account else None)
        _settle_rates(source, target_kind)


def is_bought(source_kind: str, target_kind: str) -> bool:
    """Then the account is a supplier, and the company's own terms of sale do not apply."""
    return traits(source_kind).is_bought or traits(target_kind).is_bought


def default_percent(issuer: CompanyRow, target_kind: str) -> Decimal | None:
    if issuer.default_tax_percent is None and traits(target_kind).is_booked and not issuer.tax_id:
        return ZERO  # a seller who is not registered charges no tax
    return issuer.default_tax_percent


def _take_from_account(source: Source, account: AccountRow) -> bool:
    """Returns whether the buyer is that account."""
    source.buyer, is_the_account = _buyer(source.buyer, account)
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


def _settle_rates(source: Source, target_kind: str) -> None:
    category, default = source.tax_category, default_percent(source.issuer, target_kind)
    rated = [adjustment for adjustment in source.adjustments if adjustment.has_own_rate]
    entries: list[Line | Adjustment | Share] = [*source.lines, *rated, *shares_of(source)]
    for entry in entries:
        if category or entry.tax_percent is None:
            entry.tax_percent, entry.tax_category = settled(entry.rate, category, default)


def merge_key(source: Source) -> Hashable:
    """Equal for the sources that one document may cover."""
    if source.account is None or source.prepaid or source.states_its_tax:
        return source.id
    name, holder = name_key(source.buyer.name), name_key((source.customer or _NO_ACCOUNT).name)
    return (
        source.account,
        source.currency,
        source.exchange_rate,
        name,
        holder and holder != name and street_key(source.buyer),  # guests of an account can be namesakes
        tax_id_key(source.buyer),
        source.buyer.country,
        source.tax_category,
        source.tax_exemption_reason,
        source.prices_include_tax,
    )
