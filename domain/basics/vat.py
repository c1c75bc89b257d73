"""What the law says of VAT in the EU, the UK, Switzerland and Norway, as far as the libraries know it."""

import datetime as dt
import re
from decimal import Decimal
from functools import lru_cache

import duty27_eu_vat
import eu_vat_rates_data
from stdnum import vatin

_TODAY = eu_vat_rates_data.get_all_rates()
EU = frozenset(country for country, rates in _TODAY.items() if rates["eu_member"])
COUNTRIES = EU | {"GB", "CH", "NO"}
NORTHERN_IRELAND = "XI"  # its VAT ids count as an EU state's

_COUNTRY_OF_PREFIX = {"EL": "GR"}
_NAME_OF_VAT = re.compile(
    r"\b(?:VAT|TVA|USt|MwSt|IVA|BTW|MVA|moms|(?:Umsatz|Mehrwert)steuer)\b", re.IGNORECASE
)


def is_named_in(tax_name: str) -> bool:
    return bool(_NAME_OF_VAT.search(tax_name))


@lru_cache(maxsize=4_096)
def standard_rate(country: str | None, day: dt.date) -> Decimal | None:
    """Only the EU's are known by day."""
    if country is None or country not in COUNTRIES:
        return None
    if country in EU:
        return duty27_eu_vat.get_standard_rate(country, day) if day >= duty27_eu_vat.DATA_FIRST_DATE else None
    return _percent(_TODAY[country]["standard"])


@lru_cache(maxsize=4_096)
def legal_rates(country: str | None, day: dt.date) -> frozenset[Decimal]:
    """The day's standard rate, and today's reduced ones."""
    if country is None or country not in COUNTRIES:
        return frozenset()
    rates = _TODAY[country]
    reduced = filter(None, [*rates["reduced"], rates["super_reduced"], rates["parking"]])
    return frozenset(filter(None, [standard_rate(country, day), *map(_percent, reduced)]))


def _percent(rate: float) -> Decimal:
    return Decimal(f"{rate:g}")


@lru_cache(maxsize=4_096)
def state_of(vat_id: str | None) -> str | None:
    """The country that issued a VAT id, or XI. None unless the id is valid."""
    if not vat_id or not vatin.is_valid(vat_id):
        return None
    prefix = vatin.compact(vat_id)[:2]
    return _COUNTRY_OF_PREFIX.get(prefix, prefix)


def are_of_two_eu_states(vat_id: str | None, other_id: str | None) -> bool:
    states = {state_of(vat_id), state_of(other_id)}
    return len(states) == 2 and states <= EU | {NORTHERN_IRELAND}
