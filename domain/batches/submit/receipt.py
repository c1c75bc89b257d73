"""What a submission answers, also when it is repeated."""

from dataclasses import dataclass, field
from decimal import Decimal

from pydantic import TypeAdapter

from db.model.fields import Json
from domain.basics.errors import Fault
from domain.batches.submit.selection import ChangedLine


@dataclass(slots=True)
class Receipt:
    batch_ids: list[int] = field(default_factory=list)
    replayed: bool = False
    staging_in_background: bool = False
    records_submitted: int = 0
    lines_queued: int = 0
    lines_excluded: int = 0
    total_quantity: Decimal = Decimal(0)
    changed_lines: list[ChangedLine] = field(default_factory=list)
    rejected_records: list[Fault] = field(default_factory=list)
    left_for_later: int = 0
    ignored_confirmations: list[Fault] = field(default_factory=list)

    def as_json(self) -> Json:
        stored: Json = _STORED.dump_python(self, mode="json")
        return stored

    @staticmethod
    def replay(stored: Json) -> "Receipt":
        return _STORED.validate_python(stored | {"replayed": True})


_STORED = TypeAdapter(Receipt)
