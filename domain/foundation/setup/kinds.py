"""The kinds of document that a tenant knows, and what its definitions do with them."""

from collections import defaultdict
from collections.abc import Iterable

from db.model.access import Reach
from db.model.codes import Reason
from db.model.conversions import ConversionRow
from db.model.kinds import BUILT_IN
from domain.basics.checks import quoted
from domain.basics.errors import invalid, refusal


class Kinds:
    def __init__(self, definitions: Iterable[ConversionRow]) -> None:
        self.known = set(BUILT_IN)
        self.made: set[str] = set()
        self.fields: defaultdict[str, set[str]] = defaultdict(set)  # the pending-quantity fields of each kind
        self._converting: defaultdict[str, set[str]] = defaultdict(set)  # the definitions that convert each
        for definition in definitions:
            self.known.add(definition.source_kind)
            if definition.target_kind:
                self.known.add(definition.target_kind)
                if not definition.is_unused:
                    self.made.add(definition.target_kind)
                self._converting[definition.source_kind].add(definition.key)
            if definition.pending_quantity_field:
                self.fields[definition.source_kind].add(definition.pending_quantity_field)

    def check_known(self, kind: str, *path: str) -> None:
        if kind not in self.known:
            raise invalid(
                f"kind must be one of {', '.join(sorted(self.known))}, and is {quoted(kind)}.", *path
            )

    def check_writable(self, reach: Reach, kind: str, *path: str | int) -> None:
        """A caller who is limited to some conversions changes only what they convert."""
        if reach.conversions is not None and self._converting[kind].isdisjoint(reach.conversions):
            message = f"You may not change the kind {kind}, since none of your conversions converts it."
            raise refusal(Reason.FORBIDDEN, message, *path)
