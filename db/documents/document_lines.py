"""The lines of documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlalchemy import Numeric, Select, any_, func, literal_column, select

from db.core import scope
from db.core.paging import Listing
from db.core.plans import looked_up
from db.core.rows import assignments, columns, names, reader
from db.core.statement import Compiled, Rows, Statement, rows_from, sql
from db.model.access import Reach
from db.model.documents import Line
from db.model.fields import declared
from db.tables import document_lines, documents

with_document = document_lines.join(documents, looked_up(documents.c.id, document_lines.c.document_id))
# A line is shown with the item that it states, and linked to stock and to other lines by the tidy one.
line_columns = columns(
    Line, document_lines, item=func.coalesce(document_lines.c.stated_item, document_lines.c.item)
)
_AS_STATED = names(Line).replace(" item,", " coalesce(stated_item, item),")
_zero = literal_column("0", Numeric)
# As `GivenLine.is_negative`.
is_negative = func.coalesce(func.nullif(document_lines.c.amount, _zero), document_lines.c.unit_price) < _zero


def _visible() -> Select[Any]:
    return select(*line_columns).select_from(with_document).where(scope.sees_document)


_BY_IDS = Compiled(_visible().where(document_lines.c.id == any_(scope.ids)))
_BY_SOURCES = Compiled(
    _visible().where(document_lines.c.source_line_id == any_(scope.ids)).order_by(document_lines.c.id)
)


def by_ids(reach: Reach, ids: Sequence[int]) -> Statement[Line]:
    return _BY_IDS(**reach.values, ids=ids).returning(Line)


def by_sources(reach: Reach, source_line_ids: Sequence[int]) -> Statement[Line]:
    return _BY_SOURCES(**reach.values, ids=source_line_ids).returning(Line)


def by_number() -> Listing[Line]:
    """Of documents that the caller has been shown."""
    return Listing(
        select(*line_columns), Line, [document_lines.c.number], parent=document_lines.c.document_id
    )


def of_documents(document_ids: Sequence[int]) -> Statement[Line]:
    return rows_from(
        Line, "document_lines where document_id = any($ids) order by document_id, number", ids=document_ids
    )


@dataclass(slots=True)
class Owner:
    line_id: int
    document_id: int
    item: str


def owners(line_ids: Sequence[int]) -> Statement[Owner]:
    return sql(
        """select id, document_id, item from document_lines where id = any($ids)""",
        ids=line_ids,
    ).returning(Owner)


def stocked(document_ids: Sequence[int]) -> Statement[tuple[int, str, Decimal]]:
    """The document, item and quantity of each line that stock is kept of."""
    return sql(
        """select document_id, item, quantity from document_lines where document_id = any($ids) and stocked
        order by document_id, number""",
        ids=document_ids,
    )


def with_sources(document_ids: Sequence[int]) -> Statement[Line]:
    """As they are shown, and each with the numbers of where it came from."""
    read_line = reader(Line)

    def read(record: Sequence[Any]) -> Line:
        line: Line = read_line(record[:-3])
        line.source_document_number, line.source_document_kind, line.source_line_number = record[-3:]
        return line

    statement = sql(
        f"""select {_AS_STATED}, source.* from document_lines l left join lateral (
            select d.number as source_document_number, d.kind, s.number as source_line_number
            from document_lines s,
                lateral (select number, kind from documents where id = s.document_id limit 1) d
            where s.id = l.source_line_id
            union all select document_number, kind, number from removed_lines where id = l.source_line_id
            limit 1
        ) source on true
        where l.document_id = any($ids) order by l.document_id, l.number""",
        ids=document_ids,
    )
    return Statement(statement.text, statement.arguments, read)


_WRITTEN = ", ".join(field.name for field in declared(Line) if field.name != "id")


def insert(lines: Sequence[Line]) -> Statement[Any]:
    return sql(
        f"insert into document_lines ({_WRITTEN}) select {_WRITTEN} from $lines l", lines=Rows(Line, lines)
    )


def replace(lines: Sequence[Line]) -> Statement[Any]:
    return sql(
        f"""update document_lines l set {assignments(Line, "given")},
            stated_item = case when l.item = given.item then stated_item end
        from $lines given where l.id = any(array[given.id])""",
        lines=Rows(Line, lines),
    )


def delete(line_ids: Sequence[int]) -> Statement[Any]:
    return sql("delete from document_lines where id = any($ids)", ids=line_ids)


def remember_as_sources(line_ids: Sequence[int]) -> Statement[Any]:
    """Goes with their deletion, so that what was made of them still says where it came from."""
    return sql(
        """insert into removed_lines (id, document_number, kind, number)
        select s.id, d.number, d.kind, s.number
        from document_lines s,
            lateral (select number, kind from documents where id = s.document_id limit 1) d,
            lateral (select from document_lines where source_line_id = s.id limit 1) made
        where s.id = any($ids)""",
        ids=line_ids,
    )


def unused_ids(count: int) -> Statement[int]:
    """Ids that no line will ever have."""
    return sql(
        "select nextval('document_lines_id_seq') from generate_series(1, $count)", count=count
    ).returning(int)
