"""Whether a definition can be used, and for what."""

from collections.abc import Iterable
from dataclasses import dataclass

from db.core.session import Session
from db.model.access import Reach
from db.model.codes import ConversionType, Reason
from db.model.conversions import ConversionRow
from db.model.kinds import CREDIT_NOTE
from db.setup import conversions
from domain.basics import checks
from domain.basics.errors import Refusal, refusal
from domain.conversions.routes import rival_fields, withholds_charges


@dataclass(frozen=True, slots=True)
class Converting:
    """A usable definition that makes documents."""

    definition: ConversionRow
    target_kind: str
    field: str
    rival_fields: list[str]
    withholds_charges: bool


def quantity_pool(source_kind: str, field: str) -> str:
    """Conversions that consume the same field of the same kind share one pool."""
    return f"{source_kind}.{field}"


def is_usable(definition: ConversionRow) -> bool:
    if definition.type is ConversionType.PRINT:
        is_complete = bool(definition.report)
    else:
        is_complete = bool(definition.target_kind and definition.pending_quantity_field)
    return is_complete and definition.active and definition.switched_on


def first_crediting(definitions: Iterable[ConversionRow], source_kind: str) -> ConversionRow | None:
    """The one that credits that kind at once."""
    wanted = ConversionType.CONVERT, source_kind, CREDIT_NOTE
    return next(
        (d for d in definitions if is_usable(d) and (d.type, d.source_kind, d.target_kind) == wanted), None
    )


def not_available(key: str, *path: str) -> Refusal:
    message = (
        f"Conversion {checks.quoted(key)} is not available: it is unknown, inactive or incomplete, "
        "or conversions are switched off. An admin can check its definition."
    )
    return refusal(Reason.CONVERSION_NOT_AVAILABLE, message, *path)


async def usable(session: Session, reach: Reach, key: str, *path: str) -> ConversionRow:
    checks.text(key, *path or ["conversion"])
    return _checked(await session.first(conversions.by_key(reach, key)), key, *path)


def _checked(definition: ConversionRow | None, key: str, *path: str) -> ConversionRow:
    if definition is None or not is_usable(definition):
        raise not_available(key, *path)
    return definition


async def converting(session: Session, reach: Reach, key: str, *path: str) -> Converting:
    checks.text(key, *path or ["conversion"])
    every = {each.key: each for each in await session.all(conversions.visible(Reach(reach.tenant_id)))}
    definition = _checked(every.get(key) if reach.allows(key) else None, key, *path)
    if not (definition.target_kind and definition.pending_quantity_field):
        raise refusal(Reason.INVALID_INPUT, f"{key} prints and converts nothing. Use printDocuments.", *path)
    rivals = rival_fields(every.values(), definition.target_kind)
    withholds = withholds_charges(definition, every.values())
    return Converting(
        definition, definition.target_kind, definition.pending_quantity_field, rivals, withholds
    )


def require_schedulable(definition: ConversionRow, *path: str) -> None:
    if definition.type is not ConversionType.SCHEDULE:
        message = f"{definition.key} cannot be scheduled. That needs a conversion of type SCHEDULE."
        raise refusal(Reason.INVALID_INPUT, message, *path)
