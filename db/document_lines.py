"""The lines of documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import Select, any_, select

from db import scope
from db.paging import Listing
from db.plans import looked_up
from db.rows import columns, names
from db.scope import Reach
from db.statement import Compiled, Rows, Statement, sql
from db.tables import document_lines, documents


@dataclass(slots=True)
class LineRow:
    id: int
    document_id: int
    number: int
    item: str
    description: str | None
    quantity: Decimal
    unit: str | None
    unit_price: Decimal
    discount_percent: Decimal
    tax_percent: Decimal
    stocked: bool
    net: Decimal
    source_line_id: int | None


class SavedLine(NamedTuple):
    number: int
    item: str
    description: str | None
    quantity: Decimal
    unit: str | None
    unit_price: Decimal
    discount_percent: Decimal
    tax_percent: Decimal
    stocked: bool
    net: Decimal


class MadeLine(NamedTuple):
    """The rest of the line is copied from its source."""

    document_id: int
    number: int
    source_line_id: int
    quantity: Decimal
    net: Decimal


with_document = document_lines.join(documents, looked_up(documents.c.id, document_lines.c.document_id))
line_columns = columns(LineRow, document_lines)


def _visible() -> Select[Any]:
    return select(*line_columns).select_from(with_document).where(scope.sees_document)


_BY_IDS = Compiled(_visible().where(document_lines.c.id == any_(scope.ids)))
_BY_SOURCES = Compiled(
    _visible().where(document_lines.c.source_line_id == any_(scope.ids)).order_by(document_lines.c.id)
)


def by_ids(reach: Reach, ids: Sequence[int]) -> Statement[LineRow]:
    return _BY_IDS(**reach.values, ids=ids).returning(LineRow)


def by_sources(reach: Reach, source_line_ids: Sequence[int]) -> Statement[LineRow]:
    return _BY_SOURCES(**reach.values, ids=source_line_ids).returning(LineRow)


def by_number() -> Listing[LineRow]:
    """Of documents that the caller has been shown."""
    return Listing(
        select(*line_columns), LineRow, [document_lines.c.number], parent=document_lines.c.document_id
    )


def of_documents(document_ids: Sequence[int]) -> Statement[LineRow]:
    return sql(
        f"""select {names(LineRow)} from document_lines where document_id = any($ids)
        order by document_id, number""",
        ids=document_ids,
    ).returning(LineRow)


@dataclass(slots=True)
class Owner:
    line_id: int
    document_id: int
    document_number: str


def owners(line_ids: Sequence[int]) -> Statement[Owner]:
    return sql(
        """select l.id, d.id, d.number from document_lines l
        join documents d on d.id = any(array[l.document_id]) where l.id = any($ids)""",
        ids=line_ids,
    ).returning(Owner)


_SAVED = ", ".join(("document_id", *SavedLine._fields))
# Lines, each with the id of its document in front.
PlacedLines = Sequence[tuple[Any, ...]]
_Placed = NamedTuple("_Placed", [("document_id", int), *SavedLine.__annotations__.items()])  # type: ignore[misc]


def insert_saved(lines: PlacedLines) -> Statement[Any]:
    return sql(f"insert into document_lines ({_SAVED}) select * from $lines l", lines=Rows(_Placed, lines))


def replace(lines: PlacedLines) -> Statement[Any]:
    changes = ", ".join(f"{name} = s.{name}" for name in SavedLine._fields[1:])
    return sql(
        f"""update document_lines l set {changes} from $lines s
        where l.document_id = any(array[s.document_id]) and l.number = s.number""",
        lines=Rows(_Placed, lines),
    )


def insert_made(lines: Sequence[MadeLine]) -> Statement[Any]:
    return sql(
        f"""insert into document_lines ({_SAVED}, source_line_id)
        select m.document_id, m.number, s.item, s.description, m.quantity, s.unit, s.unit_price,
            s.discount_percent, s.tax_percent, s.stocked, m.net, s.id
        from $lines m, lateral (select * from document_lines where id = m.source_line_id offset 0) s""",
        lines=Rows(MadeLine, lines),
    )


def delete(line_ids: Sequence[int]) -> Statement[Any]:
    return sql("delete from document_lines where id = any($ids)", ids=line_ids)


def unused_ids(count: int) -> Statement[int]:
    """Ids that no line will ever have."""
    return sql(
        "select nextval('document_lines_id_seq') from generate_series(1, $count)", count=count
    ).returning(int)
