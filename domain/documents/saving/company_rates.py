"""Setting and removing a company's item rates and exchange rates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Generic, NamedTuple, TypeVar

from db.core.database import Transaction, transactional
from db.model.activity import Action
from db.model.codes import Role
from db.model.company_rates import GivenExchangeRate, GivenItemRate
from db.model.setup import CompanyRow
from db.model.tidying import tidy
from db.setup import company_rates
from db.setup.company_rates import OWN_COUNTRY, Key, Rate, RateTable
from domain.basics import checks, limits
from domain.basics.errors import Path, Refusal, invalid
from domain.basics.wording import plain
from domain.documents.rates.sale import home_of
from domain.foundation.access.caller import Caller
from domain.foundation.activity import topics
from domain.foundation.activity.bulk import Log, logged
from domain.foundation.setup.whole_companies import SavedList, whole_companies

Given = TypeVar("Given", GivenItemRate, GivenExchangeRate)


class _Change(NamedTuple):
    key: Key
    value: Decimal | None
    name: str
    twin: Key | None = None  # another key that means the same, and would win if it stayed


def _of_item(given: GivenItemRate, company: CompanyRow, _: Path) -> _Change:
    key, home = Key(given.company, given.item, OWN_COUNTRY), home_of(company)
    if given.country and given.country != home:
        name = f"{given.item} in {given.country}"
        return _Change(key._replace(extent=given.country), given.tax_percent, name)
    # It may have been saved under its country before the company had one.
    return _Change(key, given.tax_percent, given.item, key._replace(extent=home) if home else None)


def _of_month(given: GivenExchangeRate, company: CompanyRow, path: Path) -> _Change:
    if given.currency == company.currency and given.rate is not None:
        message = f"{given.currency} is the currency of {company.code}, so it has no exchange rate."
        raise invalid(message, *path, "currency")
    key = Key(given.company, given.currency, given.month.replace(day=1).isoformat())
    return _Change(key, given.rate, f"{given.currency} in {given.month:%Y-%m}")


@dataclass(frozen=True, slots=True)
class RateList(Generic[Given]):
    """All in which the two lists differ."""

    shape: type[Given]
    table: RateTable
    change: Callable[[Given, CompanyRow, Path], _Change]
    action: Action
    noun: str
    subject: str  # the field that names what a rate is of
    unit: str = ""


ITEM_RATES = RateList(
    GivenItemRate, company_rates.ITEM_RATES, _of_item, Action.ITEM_RATE_SAVED, "item rate", "item", "%"
)
EXCHANGE_RATES = RateList(
    GivenExchangeRate,
    company_rates.EXCHANGE_RATES,
    _of_month,
    Action.EXCHANGE_RATE_SAVED,
    "exchange rate",
    "currency",
)


@transactional
async def save_rates(
    tx: Transaction, caller: Caller, rates: RateList[Any], given: Sequence[Any]
) -> SavedList:
    caller.require(Role.OPERATOR)
    limits.at_most(limits.RATES_IN_SAVE, given, "rates in one call", "rates")
    with logged(tx, caller) as log:
        saved = await write_rates(tx, caller, log, rates, given)
    saved.refuse_if_faulty()
    return saved


async def write_rates(
    tx: Transaction, caller: Caller, log: Log, rates: RateList[Given], given: Sequence[Given]
) -> SavedList:
    """Writes the sound rates and reports the others. One that is removed counts as changed."""
    saved, checked = SavedList(), {}
    for position, each in enumerate(given):
        try:
            each = replace(each, item=tidy(each.item)) if isinstance(each, GivenItemRate) else each
            checked[position] = replace(each, **checks.corrections(each, rates.shape, "rates", position))
        except Refusal as refused:
            saved.faults += refused.faults
    owners = await whole_companies(tx, caller, {each.company for each in checked.values()}, "rates")
    sound: dict[Key, _Change] = {}
    for position, each in checked.items():
        path = ("rates", position)
        try:
            owners.admit(each.company, f"{rates.noun.capitalize()}s", *path)
            change = rates.change(each, owners.places.company(each.company), path)
            if change.key in sound:
                raise invalid(f"The rate of {change.name} is given twice.", *path, rates.subject)
            sound[change.key] = change
        except Refusal as refused:
            saved.faults += refused.faults
    saved.faults.sort(key=lambda fault: fault.path[1])
    saved.new_places = await owners.create(tx, {key.company for key in sound if sound[key].value is not None})
    await _store(tx, caller.tenant_id, log, rates, list(sound.values()), saved)
    return saved


async def _store(
    tx: Transaction, tenant_id: int, log: Log, rates: RateList[Any], changes: list[_Change], saved: SavedList
) -> None:
    await tx.run(company_rates.lock_editions(tenant_id, {change.key.company for change in changes}))
    keys = [key for change in changes for key in (change.key, change.twin) if key]
    found = await tx.all(company_rates.stored(rates.table, tenant_id, keys))
    before: dict[Key | None, Decimal | None] = {Key(*rate[:3]): rate.value for rate in found}
    changes = [each for each in changes if each.twin in before or before.get(each.key) != each.value]
    for change in changes:
        old = before.get(change.twin, before.get(change.key))
        saved.created += old is None
        saved.changed += old is not None
        topic = topics.of_whole_company(change.key.company)
        if change.value is None:
            log.thing(rates.action, "Removed {}", topic, rates.noun, change.name)
        else:
            earlier = "" if old is None else f" from {plain(old)}{rates.unit}"
            move = f"{change.name}{earlier} to {plain(change.value)}{rates.unit}"
            log.thing(rates.action, "Set {}", topic, rates.noun, move)
    kept = [Rate(*change.key, change.value) for change in changes if change.value is not None]
    gone = [each.key for each in changes if each.value is None] + [e.twin for e in changes if e.twin]
    await tx.run(
        company_rates.put(rates.table, tenant_id, kept),
        company_rates.remove(rates.table, tenant_id, gone),
        company_rates.raise_editions(tenant_id, {change.key.company for change in changes}),
    )
