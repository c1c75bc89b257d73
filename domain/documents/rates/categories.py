"""Whether a tax category for goods goes with what an order sells, and with where it goes."""

from collections.abc import Sequence

from db.model.codes import TaxCategory
from db.model.documents import GivenHeader, GivenLine
from db.model.kinds import traits
from db.model.sources import Source
from domain.documents.rates.sale import Sale

_FOR_SERVICES: dict[TaxCategory | None, TaxCategory] = {
    TaxCategory.INTRA_COMMUNITY: TaxCategory.REVERSE_CHARGE,
    TaxCategory.EXPORT: TaxCategory.OUT_OF_SCOPE,
}


def as_sold(category: TaxCategory | None, sale: Sale) -> TaxCategory | None:
    return category if sale.is_of_goods else _FOR_SERVICES.get(category, category)


def of_untaxed(sale: Sale) -> TaxCategory | None:
    if sale.is_to_eu_business:
        return as_sold(TaxCategory.INTRA_COMMUNITY, sale)
    return as_sold(TaxCategory.EXPORT, sale) if sale.leaves_area else None


def home_vat_abroad(order: GivenHeader, lines: Sequence[GivenLine], sale: Sale) -> str | None:
    """What to tell of an order that gets the seller's own rates where such a sale is mostly untaxed."""
    is_told = order.states_its_tax or order.marketplace or order.tax_category or order.tax_country
    if is_told or traits(order.kind).is_credit or not (usual := of_untaxed(sale)):
        return None
    open_items = [line.item for line in lines if line.taxable and line.rate == (None, None)]
    if not any(sale.usual_rate(item, sale.home) for item in open_items):
        return None
    where = "outside the seller's VAT area" if sale.leaves_area else f"to a business in {sale.destination}"
    return (
        f"goes {where} with no tax category and no rate, so it gets the VAT of {sale.home}. "
        f"If it is to be untaxed, give it or its account a category, such as {usual}."
    )


def need_against_accounts(category: TaxCategory | None, source: Source, sale: Sale) -> str | None:
    """What an order needs if its account's category cannot hold. Stated tax leaves the account no say."""
    if source.tax_category or (source.states_its_tax and source.tax) or not sale.is_vat_seller:
        return None
    if not (source.ship_to_country or sale.is_handed_over) or not _is_belied(category, sale):
        return None
    where = _shipped_to(source) if source.ship_to_country else "it has no ship-to address"
    return f"a tax category of its own, since its account's is {category} and {where}"


def need_against_own(source: Source, sale: Sale) -> str | None:
    """A return's goods go the other way, and an order with a billed part can no longer change."""
    if not (source.ship_to_country and sale.is_vat_seller and sale.is_of_goods):
        return None
    if traits(source.kind).is_credit or any(line.has_parts for line in source.lines):
        return None
    if sale.crosses_eu_border:  # even an export can leave by another state's port
        return None
    given = {source.tax_category, *(line.tax_category for line in source.lines)}
    for category in _FOR_SERVICES:
        if category in given and _is_belied(category, sale):
            ways_on = "another tax category, or the address where its goods end up"
            return f"{ways_on}, since it is {category} and {_shipped_to(source)}"
    return None


def _is_belied(category: TaxCategory | None, sale: Sale) -> bool:
    if category is TaxCategory.INTRA_COMMUNITY:
        return not sale.crosses_eu_border
    return category is TaxCategory.EXPORT and not sale.leaves_area


def _shipped_to(source: Source) -> str:
    return " ".join(filter(None, ["it is shipped to", source.ship_to_country, source.ship_to_postal_code]))
