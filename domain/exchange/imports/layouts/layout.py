"""What a layout says."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from db.model.setup import CompanyRow
from domain.exchange.imports.fields import Subject, folded
from domain.exchange.imports.options import ImportOptions

ANY_OTHER = "*"  # alone or after a beginning, it stands for the cells that are not listed
NO_LAYOUT = "none"


def fixed_value(options: ImportOptions, name: str) -> str | None:
    given = {folded(field): value.strip() for field, value in options.constants.items()}
    return given.get(folded(name)) or None


@dataclass(frozen=True, slots=True, kw_only=True)
class ShopLayout:
    """The order export of a shop. Headers are listed with bars between, and a file need not have them all."""

    name: str
    signature: tuple[str, ...]  # a file must have one header of each
    columns: Mapping[str, str]  # field -> headers, of which the first with a value gives it
    joined: Mapping[str, str] = field(default_factory=dict)  # as above, but amounts add up and texts join
    constants: Mapping[str, str] = field(default_factory=dict)
    meanings: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # field -> cell -> our value
    notation: Mapping[str, str] = field(default_factory=dict)  # by option, for files that do not show theirs
    first_row_decides: bool = False  # later rows may hold a line's share in the order's columns
    names_collector: bool = False  # its own tax has a column apart from the seller's
    total_hides_tax: bool = False  # its total may hold a tax that no column gives
    total_never_falls: bool = False  # what an edit removes stays in it
    rounds_net_prices: bool = False  # a unit price is the line's net after discounts, divided and rounded
    lists_kept_units: bool = False  # its quantities may be net of refunds, while its total is not
    lists_unpriced_orders: bool = False  # those that it only ships for another shop
    ships_by_row: bool = False  # each row has its own day of shipping, or none while it is not shipped
    has_user_names: bool = False  # its buyer is "Name (user name)", or either alone
    borrows_address: bool = False  # the buyer gets the recipient's, for want of another
    confirmed_is_paid: bool = False  # unless its payment method or a column says otherwise

    @property
    def telling_headers(self) -> list[str]:
        return "|".join(self.signature).split("|")

    def fits(self, headers: Collection[str]) -> bool:
        present = set(map(folded, headers))
        return all(not present.isdisjoint(map(folded, each.split("|"))) for each in self.signature)


@dataclass(frozen=True, slots=True)
class SavedLayout:
    """The options that a tenant has chosen for files with these headers."""

    name: str
    subject: Subject
    headers: list[str]
    options: ImportOptions

    def fits(self, headers: Collection[str]) -> bool:
        return set(map(folded, self.headers)) == set(map(folded, filter(None, headers)))


@dataclass(frozen=True, slots=True)
class Setup:
    """What the tenant has stored that bears on reading a file."""

    layouts: Sequence[SavedLayout] = ()
    companies: Sequence[CompanyRow] = ()  # those that the caller sees
    time_zone: str = "UTC"  # of a company that has none of its own

    def company(self, code: str | None) -> CompanyRow:
        return next((each for each in self.companies if each.code == code), CompanyRow())


NO_SETUP = Setup()


@dataclass(frozen=True, slots=True)
class Chosen:
    name: str | None
    options: ImportOptions  # the caller's, over a saved layout's
    shop: ShopLayout | None
    saved: SavedLayout | None = None
