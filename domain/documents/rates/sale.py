"""Who sells to where, and so which country's tax and which rates can apply."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal

from db.model.documents import GivenHeader
from db.model.setup import CompanyRow
from domain.basics import vat

ItemRates = Mapping[tuple[str, str | None], Decimal]  # by item and country, which is None for the company's
NO_ITEM_RATES: ItemRates = {}


def home_of(company: CompanyRow) -> str | None:
    if company.country:
        return company.country
    state = vat.state_of(company.tax_id)
    return "GB" if state == vat.NORTHERN_IRELAND else state


def is_vat_seller(company: CompanyRow) -> bool:
    return bool(company.tax_id) and not company.vat_exempt_reason and home_of(company) in vat.COUNTRIES


class Sale:
    def __init__(self, document: GivenHeader, company: CompanyRow, item_rates: ItemRates) -> None:
        self.company, self._document, self._item_rates = company, document, item_rates
        self.home = home_of(company)
        country = document.ship_to_country or document.buyer.country
        self.destination = (
            vat.TAXED_AS.get(country, country) if country and country != self.home else self.home
        )
        self.is_vat_seller = is_vat_seller(company)
        self.is_abroad = self.is_vat_seller and self.destination != self.home

    @property
    def crosses_eu_border(self) -> bool:
        return self.is_abroad and self.home in vat.EU and self.destination in vat.EU

    @property
    def leaves_area(self) -> bool:
        return self.is_abroad and not self.crosses_eu_border

    @property
    def is_to_eu_business(self) -> bool:
        """One in another EU state, or in Northern Ireland."""
        state = vat.state_of(self._document.buyer.tax_id)
        if state == vat.NORTHERN_IRELAND:
            return self.is_abroad and self.home in vat.EU and self.destination == "GB"
        return self.crosses_eu_border and state in vat.EU and state != self.home

    @property
    def is_distance_sale(self) -> bool:
        """Then the company's choice decides the country, unless a rate does."""
        return self.crosses_eu_border and not vat.state_of(self._document.buyer.tax_id)

    def tax_country(self, stated: Collection[Decimal]) -> str | None:
        """`stated` are the rates above zero that the document gives, or that its amounts show."""
        if self._document.tax_country or not self.is_abroad:
            return self._document.tax_country or self.home
        at_home, there = self.legal_rates(self.home), self.legal_rates(self.destination)
        if any(rate in at_home and rate not in there for rate in stated):
            return self.home
        if any(rate not in at_home for rate in stated):
            return self.destination
        is_named = any(re.search(rf"\b{self.destination}\b", t.name or "") for t in self._document.taxes)
        chosen = self.company.taxes_at_destination
        if self.is_distance_sale:
            return self.destination if (is_named if chosen is None else chosen) else self.home
        return self.destination if is_named and self.leaves_area else self.home

    def countries(self) -> list[str | None]:
        """Those whose tax a stated amount can be, the likeliest first."""
        expected = self.tax_country(())
        if self._document.tax_country or not self.is_abroad:
            return [expected]
        return [expected, self.destination if expected == self.home else self.home]

    def legal_rates(self, country: str | None) -> frozenset[Decimal]:
        return vat.legal_rates(country, self._document.date) if self.is_vat_seller else frozenset()

    def standard_rate(self, country: str | None) -> Decimal | None:
        return vat.standard_rate(country, self._document.date) if self.is_vat_seller else None

    def item_rate(self, item: str | None, country: str | None) -> Decimal | None:
        own = self._item_rates.get((item or "", country))
        return self._item_rates.get((item or "", None)) if own is None and country == self.home else own

    def usual_rate(self, item: str | None, country: str | None) -> Decimal | None:
        """For a line that states none."""
        if (own := self.item_rate(item, country)) is not None:
            return own
        if country == self.home:
            return self.company.default_tax_percent
        at_home = self.usual_rate(item, self.home)
        return self.standard_rate(country) if at_home == self.standard_rate(self.home) else None
