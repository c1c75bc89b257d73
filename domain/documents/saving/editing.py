"""What may change in a document that conversions have touched."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from db.model.codes import DocumentStatus, Reason
from db.model.documents import Deletion, Document, GivenAdjustment, GivenHeader, GivenLine
from db.model.fields import declared, values_of
from db.model.sources import Pool
from domain.digests import digest
from domain.documents.saving.validation import Checked
from domain.errors import Fault, Refusal, refusal
from domain.wording import plain


@dataclass(slots=True)
class Stored:
    document: Document
    pools: list[Pool] = field(default_factory=list)


def _locked(message: str, *path: str | int) -> Refusal:
    return refusal(Reason.DOCUMENT_LOCKED, message, *path)


def check_not_made(document: Document, *path: str | int) -> None:
    if document.batch_id is not None:
        raise _locked(
            "A batch made this document, so it cannot be changed or deleted. Void it instead.", *path
        )


def content_of(document: Document) -> bytes:
    """Equal for two saves of the same header and lines."""
    header = {
        f.name: getattr(document, f.name) for f in declared(GivenHeader) if f.name != "source_updated_at"
    }
    return digest(header, [dict(enumerate(values_of(GivenLine)(line))) for line in document.lines])


def stays_deleted(new: Document, deletion: Deletion | None) -> Fault | None:
    """A save that does not say how old it is counts as a replay if it is what was deleted."""
    if deletion is None:
        return None
    stamp, deleted_as_of = new.source_updated_at, deletion.source_updated_at
    if stamp <= deleted_as_of if stamp else content_of(new) == deletion.content:
        when = deleted_as_of.isoformat()
        message = f"It stays deleted. To bring it back, give a source update time after {when}."
        return Fault(Reason.SAVE_IGNORED, message, ("sourceUpdatedAt",))
    return None


def superseded(old: Document, edit: Checked) -> Fault | None:
    stamp = edit.document.source_updated_at
    if stamp and old.source_updated_at and stamp < old.source_updated_at:
        message = (
            f"Nothing was saved, since the stored version of {old.source_updated_at.isoformat()} is newer."
        )
        return Fault(Reason.SAVE_IGNORED, message, ("sourceUpdatedAt",), old.id)
    return None


def stays_held(old: Document, edit: Checked) -> Fault | None:
    if old.is_on_manual_hold and not edit.keeps_status and edit.document.status == DocumentStatus.CONFIRMED:
        return Fault(Reason.SAVE_IGNORED, "It stays on hold until someone releases it.", ("status",), old.id)
    return None


def is_converted(pools: Sequence[Pool]) -> bool:
    return any(pool.converted or pool.elsewhere for pool in pools)


def _locked_terms(document: Document) -> dict[str, object]:
    """What all the parts of a document share."""
    return {
        "adjustments": list(map(values_of(GivenAdjustment), document.adjustments)),
        "taxes": document.taxes,
        "statedTotal": document.stated_total,
        "pricesIncludeTax": document.prices_include_tax,
    }


def check_edit(stored: Stored, edit: Checked) -> None:
    committed = [pool for pool in stored.pools if pool.held or pool.converted or pool.elsewhere]
    if not committed:
        return
    for name in ("branch", "account", "currency"):
        if getattr(edit.document, name) != getattr(stored.document, name):
            raise _locked(f"The {name} cannot change once part of the document is held or converted.", name)
    if is_converted(committed):
        for (name, before), after in zip(
            _locked_terms(stored.document).items(), _locked_terms(edit.document).values(), strict=True
        ):
            if before != after:
                raise _locked(f"{name} cannot change once part of the document is converted.", name)
    old_lines = {line.id: line for line in stored.document.lines}
    positions = {line.number: position for position, line in enumerate(edit.document.lines)}
    for pool in committed:
        old = old_lines[pool.line_id]
        position = positions.get(old.number)
        if position is None:
            if is_converted([pool]):
                raise _locked(f"Line {old.number} has been converted, so it cannot be removed.", "lines")
            continue
        for name in ("item", "unit"):
            if getattr(edit.document.lines[position], name) != getattr(old, name):
                message = f"The {name} of line {old.number} cannot change once it is held or converted."
                raise _locked(message, "lines", position, name)


def elsewhere_totals(stored: Stored | None, edit: Checked) -> dict[tuple[int, str], Decimal]:
    """What each pool has converted elsewhere after the edit. Refuses a quantity below what is converted."""
    numbers = {line.id: line.number for line in stored.document.lines} if stored else {}
    pools = {(numbers[pool.line_id], pool.field): pool for pool in stored.pools} if stored else {}
    if not pools and not edit.elsewhere:
        return {}
    positions = {line.number: position for position, line in enumerate(edit.document.lines)}
    totals = {key: pool.elsewhere for key, pool in pools.items() if key[0] in positions} | edit.elsewhere
    for key, elsewhere in totals.items():
        here = pools[key].converted if key in pools else Decimal(0)
        position = positions[key[0]]
        if (quantity := edit.document.lines[position].quantity) < here + elsewhere:
            raise _locked(
                f"Line {key[0]} has {plain(here)} converted here and {plain(elsewhere)} elsewhere, "
                f"so its quantity cannot be {plain(quantity)}.",
                *("lines", position, "quantity"),
            )
    return totals
