"""What may change in a document that conversions have touched."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from db.model.codes import Reason
from db.model.documents import Credited, Document, GivenAdjustment, GivenLine
from db.model.fields import values_of
from db.model.kinds import traits
from db.model.postings import OutsideCount, TakenQuantity
from db.model.sources import Pool
from domain.basics.errors import Fault, Refusal, refusal
from domain.documents.corrections.further_charges import is_carrier
from domain.documents.saving.validation import Checked


@dataclass(slots=True)
class Stored:
    document: Document
    pools: list[Pool] = field(default_factory=list)
    counts: dict[tuple[int, str], OutsideCount] = field(default_factory=dict)  # by line number and field
    parts: list[TakenQuantity] = field(default_factory=list)  # only loaded for a save that brings a count
    credited: Credited | None = None


def _locked(message: str, *path: str | int) -> Refusal:
    return refusal(Reason.DOCUMENT_LOCKED, message, *path)


def check_not_made(document: Document, *path: str | int) -> None:
    if document.batch_id is not None:
        raise _locked(
            "A batch made this document, so it cannot be changed or deleted. Void it instead.", *path
        )


def has_same_lines(old: Document, new: Document) -> bool:
    given = values_of(GivenLine)
    return set(map(given, old.lines)) == set(map(given, new.lines))


def superseded(old: Document, edit: Checked) -> Fault | None:
    stamp = edit.document.source_updated_at
    if stamp and old.source_updated_at and stamp < old.source_updated_at:
        message = (
            f"Nothing was saved, since the stored version of {old.source_updated_at.isoformat()} is newer."
        )
        return Fault(Reason.SAVE_IGNORED, message, ("sourceUpdatedAt",), old.id)
    return None


def is_converted(pools: Sequence[Pool]) -> bool:
    return any(pool.converted or pool.elsewhere or pool.taken_back for pool in pools)


def _locked_terms(document: Document, pools: Sequence[Pool]) -> dict[str, object]:
    """Of what all its parts share, what no later invoice or billed difference could answer for."""
    terms: dict[str, object] = {}
    is_order = traits(document.kind).is_to_be_billed
    if not is_order or any(pool.elsewhere for pool in pools):  # nothing tells which were billed there
        terms["adjustments"] = list(map(values_of(GivenAdjustment), document.adjustments))
    if not is_order:
        terms |= {"taxes": document.taxes, "statedTotal": document.stated_total}
    return terms | {"pricesIncludeTax": document.prices_include_tax}


def check_edit(stored: Stored, edit: Checked) -> None:
    corrections = stored.document.corrections
    if corrections and corrections.refunds and edit.document.currency != stored.document.currency:
        raise _locked("The currency cannot change, since money has been given back in it.", "currency")
    _check_terms(stored, edit)
    _check_lines(stored, edit)


def _check_terms(stored: Stored, edit: Checked) -> None:
    committed = [pool for pool in stored.pools if pool.held or is_converted([pool])]
    if not committed:
        return
    for name in ("branch", "account", "currency"):
        if getattr(edit.document, name) != getattr(stored.document, name):
            message = (
                f"The {name} cannot change once part of the document is held or converted. First cancel "
                "the batch that holds it, and void what was made of it or credit that with rebill."
            )
            raise _locked(message, name)
    if is_converted(committed):
        before, after = (_locked_terms(each, committed) for each in (stored.document, edit.document))
        for name in before:
            if before[name] != after[name]:
                raise _locked(f"{name} cannot change once part of the document is converted.", name)


def _check_lines(stored: Stored, edit: Checked) -> None:
    if not (used := [pool for pool in stored.pools if pool.held or pool.dropped or is_converted([pool])]):
        return
    old_lines = {line.id: line for line in stored.document.lines}
    positions = {line.number: position for position, line in enumerate(edit.document.lines)}
    for pool in used:
        old = old_lines[pool.line_id]
        position = positions.get(old.number)
        if position is None:
            if is_converted([pool]) and not is_carrier(old):
                raise _locked(f"Line {old.number} has been converted, so it cannot be removed.", "lines")
            continue
        for name in ("item", "unit"):
            if getattr(edit.document.lines[position], name) != getattr(old, name):
                message = (
                    f"The {name} of line {old.number} cannot change once it is held, converted or dropped."
                )
                raise _locked(message, "lines", position, name)
