"""Who sells to where, and so which country's tax and which rates can apply."""

import datetime as dt
import re
from collections.abc import Collection, Mapping
from decimal import Decimal

from db.model.documents import GivenHeader
from db.model.setup import CompanyRow
from domain.basics import territories, vat
from domain.basics.territories import NORTHERN_IRELAND, Territory, territory_of

ItemRates = Mapping[tuple[str, str | None], Decimal]  # by item and country, which is None for the company's
NO_ITEM_RATES: ItemRates = {}


def home_of(company: CompanyRow) -> str | None:
    if company.country:
        return company.country
    state = vat.state_of(company.tax_id)
    return "GB" if state == vat.NORTHERN_IRELAND else state


def _territory_of_company(company: CompanyRow) -> Territory:
    if vat.state_of(company.tax_id) == vat.NORTHERN_IRELAND and home_of(company) == "GB":
        return NORTHERN_IRELAND
    return territory_of(home_of(company), company.postal_code)


def is_vat_seller(company: CompanyRow) -> bool:
    is_registered = bool(company.tax_id) and not company.vat_exempt_reason
    is_placed = home_of(company) in vat.COUNTRIES
    return is_registered and is_placed and territories.has_vat(_territory_of_company(company))


def has_ship_to(document: GivenHeader) -> bool:
    place = document.ship_to_address, document.ship_to_city, document.ship_to_postal_code
    return bool(document.ship_to_country) or any(place)


def where_to(document: GivenHeader) -> Territory:
    """That of its ship-to address, else of its buyer's. Its country is None if neither gives one."""
    buyer = document.buyer
    country = document.ship_to_country or buyer.country
    postal_code = document.ship_to_postal_code if has_ship_to(document) else buyer.postal_code
    if country == "GB" and not postal_code and vat.state_of(buyer.tax_id) == vat.NORTHERN_IRELAND:
        return NORTHERN_IRELAND
    return territory_of(country, postal_code)


class Sale:
    def __init__(self, document: GivenHeader, company: CompanyRow, item_rates: ItemRates) -> None:
        self.company, self._document, self._item_rates = company, document, item_rates
        self.home, self.is_vat_seller = home_of(company), is_vat_seller(company)
        self.is_of_goods = document.needs_shipping is not False
        # A shop's order that is taxed at home and goes to no address, as at a till.
        self.is_handed_over = (
            self.is_vat_seller
            and self.is_of_goods
            and document.tax_country == self.home
            and bool(document.states_its_tax or document.marketplace)
            and not has_ship_to(document)
        )
        self.territory = Territory(self.home) if self.is_handed_over else where_to(document)
        self.destination = self.territory.country or self.home
        self.is_abroad = self.is_vat_seller and (self.destination != self.home or self.territory.is_excluded)

    @property
    def crosses_eu_border(self) -> bool:
        return self.is_abroad and all(
            territories.is_in_the_eu(end, for_goods=self.is_of_goods)
            for end in (self.territory, _territory_of_company(self.company))
        )

    @property
    def leaves_area(self) -> bool:
        return self.is_abroad and not self.crosses_eu_border

    @property
    def is_to_eu_business(self) -> bool:
        """One in another EU state, or in Northern Ireland."""
        state = vat.state_of(self._document.buyer.tax_id)
        is_of_the_eu = state in vat.EU or (state == vat.NORTHERN_IRELAND and self.is_of_goods)
        return self.crosses_eu_border and is_of_the_eu and state != self.home

    @property
    def is_distance_sale(self) -> bool:
        """Then the company's choice decides the country, unless a rate does."""
        return self.crosses_eu_border and not vat.state_of(self._document.buyer.tax_id)

    def tax_country(self, stated: Collection[Decimal]) -> str | None:
        """`stated` are the rates above zero that the document gives, or that its amounts show."""
        if self._document.tax_country or not self.is_abroad:
            return self._document.tax_country or (self.destination if self._bears_foreign_vat else self.home)
        at_home, there = self.legal_rates(self.home), self.legal_rates(self.destination)
        if any(rate in at_home and rate not in there for rate in stated):
            return self.home
        if any(rate not in at_home for rate in stated):
            return self.destination
        if self.is_distance_sale and self.company.taxes_at_destination is False:
            return self.home  # Shopify can label a home rate with the buyer's country
        if self.names(self.destination) != self.names(self.home):
            is_due_there = self.is_distance_sale or self.leaves_area
            return self.destination if is_due_there and self.names(self.destination) else self.home
        return self.destination if self.is_distance_sale and self.company.taxes_at_destination else self.home

    @property
    def _bears_foreign_vat(self) -> bool:
        """A seller from elsewhere, such as the US, can be registered where its goods go."""
        if self.home is None or self.home in vat.COUNTRIES or self.destination not in vat.COUNTRIES:
            return False
        names = [tax.name or "" for tax in self._document.taxes if tax.amount or tax.percent]
        has_no_vat = self.home in territories.WITH_SALES_TAX
        return any(map(vat.is_named_in, names)) and (has_no_vat or self.names(self.destination))

    def names(self, country: str | None) -> bool:
        """Whether a tax has that country's code in its name."""
        return any(re.search(rf"\b{country}\b", tax.name or "") for tax in self._document.taxes)

    def countries(self) -> list[str | None]:
        """Those whose tax a stated amount can be, the likeliest first."""
        expected = self.tax_country(())
        if self._document.tax_country or not self.is_abroad:
            return [expected]
        return [expected, self.destination if expected == self.home else self.home]

    def legal_rates(self, country: str | None) -> frozenset[Decimal]:
        return vat.legal_rates(country, self._document.date) if self.is_vat_seller else frozenset()

    def standard_rate(self, country: str | None, day: dt.date | None = None) -> Decimal | None:
        return vat.standard_rate(country, day or self._document.date) if self.is_vat_seller else None

    def item_rate(self, item: str | None, country: str | None) -> Decimal | None:
        own = self._item_rates.get((item or "", country))
        return self._item_rates.get((item or "", None)) if own is None and country == self.home else own

    def usual_rate(self, item: str | None, country: str | None, day: dt.date | None = None) -> Decimal | None:
        """For a line that states none. The day is the order's, unless the tax falls due on another."""
        if (own := self.item_rate(item, country)) is not None:
            return own
        if country == self.home:
            return self.company.default_tax_percent
        standard = self.standard_rate(self.home), self.standard_rate(self.home, day)
        return self.standard_rate(country, day) if self.usual_rate(item, self.home) in standard else None
