"""The spelling in which a document's account and items are saved."""

from collections.abc import Sequence
from dataclasses import replace

from db.core.session import Session
from db.model.documents import Deletion, Document
from db.model.tidying import tidy
from db.setup.accounts import Key
from domain.documents.saving.deletions import content_of
from domain.documents.saving.inputs import DocumentInput
from domain.foundation.setup.account_codes import respellings


async def with_tidy_codes(
    session: Session, tenant_id: int, given: Sequence[DocumentInput]
) -> list[DocumentInput]:
    accounts = await respellings(session, tenant_id, [Key(d.company, d.account) for d in given if d.account])
    return [_tidied(each, accounts.get(Key(each.company, each.account or ""))) for each in given]


def _tidied(document: DocumentInput, other_account: str | None) -> DocumentInput:
    if other_account is None and all(line.item == tidy(line.item) for line in document.lines):
        return document
    lines = [replace(line, item=tidy(line.item)) for line in document.lines]
    return replace(document, account=other_account or document.account, lines=lines)


def respelt(deletion: Deletion | None, new: Document, given: DocumentInput) -> Deletion | None:
    """A stored digest may hold the caller's own spellings. Then it stands for the tidy document too."""
    if deletion is None:
        return None
    lines = [replace(line, item=own.item) for line, own in zip(new.lines, given.lines, strict=True)]
    as_spelt = replace(new, account=new.account and given.account, lines=lines)
    return (
        replace(deletion, content=content_of(new)) if deletion.content == content_of(as_spelt) else deletion
    )
