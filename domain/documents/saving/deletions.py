"""Recognising a deleted document when it is saved again."""

from dataclasses import MISSING, Field, fields, is_dataclass
from functools import cache
from typing import Any

from db.model.codes import Reason
from db.model.documents import (
    Adjustment,
    Deletion,
    Document,
    DocumentTax,
    GivenHeader,
    GivenLine,
    Party,
    Share,
)
from db.model.fields import Json
from domain.basics.digests import digest
from domain.basics.errors import Fault

# Stored digests hold these fields in this order, so the lists never change. A field that is not here counts
# only where it differs from its default, which is what a document had before there was such a field.
_ALWAYS: dict[type, str] = {
    GivenHeader: """kind number company branch date currency account buyer buyer_reference payment_days
        attributes note delivery_date due_at_month_end prepaid prices_include_tax tax_category
        tax_exemption_reason exchange_rate adjustments taxes stated_total""",
    GivenLine: """number item quantity unit_price description unit discount_percent tax_percent stocked amount
        tax_category""",
    Party: "name address tax_id city postal_code region country email endpoint",
    Adjustment: """type reason amount percent tax_percent tax_category billing shares source_id
        source_position order_number first_line last_line""",
    Share: "tax_percent tax_category amount net",
    DocumentTax: "name percent amount",
}


def stays_deleted(new: Document, deletion: Deletion | None) -> Fault | None:
    """A save that does not say how old it is counts as a replay if it is what was deleted."""
    if deletion is None:
        return None
    stamp, deleted_as_of = new.source_updated_at, deletion.source_updated_at
    if stamp == deleted_as_of and deletion.branch not in (None, new.branch):
        return None  # it was deleted for being in the wrong place
    if stamp <= deleted_as_of if stamp else content_of(new) == deletion.content:
        when = deleted_as_of.isoformat()
        message = f"It stays deleted. To bring it back, give a source update time after {when}."
        return Fault(Reason.SAVE_IGNORED, message, ("sourceUpdatedAt",))
    return None


def content_of(document: Document) -> bytes:
    """Equal for two saves of the same header and lines, in any release."""
    header = _content(document, GivenHeader) | {"source_updated_at": None}
    # A line's first fields go by their place in the list above, and the others together after them.
    lines = [
        dict(enumerate([*_first(line, GivenLine).values(), _added(line, GivenLine) or None]))
        for line in document.lines
    ]
    return digest(header, lines)


def _content(value: Any, shape: type) -> Json:
    return _first(value, shape) | _added(value, shape)


def _first(value: Any, shape: type) -> Json:
    return {name: _plain(getattr(value, name)) for name in _ALWAYS.get(shape, "").split()}


def _added(value: Any, shape: type) -> Json:
    own = ((name, getattr(value, name), default) for name, default in _added_defaults(shape))
    # In a list, so that None counts where it is not the default.
    return {name: [_plain(given)] for name, given, default in own if given != default}


@cache
def _added_defaults(shape: Any) -> list[tuple[str, object]]:
    known = _ALWAYS.get(shape, "").split()
    return sorted((each.name, _default(each)) for each in fields(shape) if each.name not in known)


def _default(field: Field[Any]) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return _content(value, type(value)) if is_dataclass(value) else value
