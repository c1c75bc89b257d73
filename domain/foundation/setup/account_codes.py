"""Which account a code means."""

from collections.abc import Iterable, Sequence

from db.core.session import Session
from db.model.tidying import tidy
from db.setup import accounts
from db.setup.accounts import Key
from domain.basics import checks
from domain.basics.patch import Changes


async def respellings(session: Session, tenant_id: int, given: Iterable[Key]) -> dict[Key, str]:
    """The tidy code of each that is untidy, unless an account has exactly that spelling.

    An upgrade leaves such an account where it contradicts its namesake. It may be another customer's.
    """
    untidy = {key for key in given if key.code != tidy(key.code) and checks.is_storable("".join(key))}
    if untidy:
        untidy.difference_update(await session.all(accounts.existing(tenant_id, list(untidy))))
    return {key: tidy(key.code) for key in untidy}


async def meant_by(session: Session, tenant_id: int, key: Key) -> str:
    return (await respellings(session, tenant_id, [key])).get(key, key.code)


async def with_tidy_codes(session: Session, tenant_id: int, given: Sequence[Changes]) -> list[Changes]:
    keys = [Key(changes["company"], changes["code"]) for changes in given]
    codes = await respellings(session, tenant_id, keys)
    return [{**changes, "code": codes.get(key, key.code)} for changes, key in zip(given, keys, strict=True)]
