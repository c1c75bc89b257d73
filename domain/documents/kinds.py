"""The kinds of document that a tenant knows, and what its definitions do with them."""

from collections import defaultdict
from collections.abc import Iterable

from db import conversions
from db.codes import Reason
from db.conversions import ConversionRow
from db.scope import Reach
from db.session import Session
from domain.errors import refusal

BUILT_IN_KINDS = ("SalesOrder", "Invoice", "PurchaseOrder", "GoodsReceipt")


class Kinds:
    def __init__(self, definitions: Iterable[ConversionRow]) -> None:
        self.known = set(BUILT_IN_KINDS)
        self.made: set[str] = set()
        self.fields: defaultdict[str, set[str]] = defaultdict(set)  # the pending-quantity fields of each kind
        self._definitions = list(definitions)
        for definition in self._definitions:
            self.known.add(definition.source_kind)
            if definition.target_kind:
                self.known.add(definition.target_kind)
                self.made.add(definition.target_kind)
            if definition.pending_quantity_field:
                self.fields[definition.source_kind].add(definition.pending_quantity_field)

    def check_writable(self, reach: Reach, kind: str, *path: str | int) -> None:
        """A caller who is limited to some conversions changes only what they convert."""
        if reach.conversions is not None and not any(
            d.source_kind == kind and d.target_kind and reach.allows(d.key) for d in self._definitions
        ):
            message = f"You may not change the kind {kind}, since none of your conversions converts it."
            raise refusal(Reason.FORBIDDEN, message, *path)

    def explain_unknown(self, quoted_kind: str) -> str:
        return f"kind must be one of {', '.join(sorted(self.known))}, and is {quoted_kind}."


async def load_kinds(session: Session, tenant_id: int) -> Kinds:
    return Kinds(await session.all(conversions.visible(Reach(tenant_id))))
