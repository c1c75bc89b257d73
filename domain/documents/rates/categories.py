"""Whether a tax category for goods goes with what an order sells, and with where it goes."""

from db.model.codes import TaxCategory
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
