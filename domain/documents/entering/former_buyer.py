"""What an edit would carry from one buyer to another. As in a file, only what is retyped counts as given."""

from dataclasses import asdict

from db.model.documents import Party
from domain.documents.buyers import OF_BUYER, keeps_its_buyer
from domain.documents.saving.inputs import BUYER_PREFIX, DocumentInput


def left_by_former_buyer(new: DocumentInput, old: DocumentInput) -> list[str]:
    """The names of those fields, as callers give them."""
    before, after = asdict(old.buyer), asdict(new.buyer)
    retyped = {name: value for name, value in after.items() if value != before[name]}
    if keeps_its_buyer(old, new.account, Party(**retyped | {"name": new.buyer.name})):
        return []
    details = [BUYER_PREFIX + name for name, value in before.items() if value and name not in retyped]
    terms = [name for name in sorted(OF_BUYER) if getattr(new, name) == getattr(old, name) is not None]
    return [*details, *terms]
