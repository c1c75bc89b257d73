"""Following made lines back to where they came from."""

from db.core.statement import Statement, sql


def gone_another_way(tenant_id: int, source_kind: str, field: str, target_kind: str) -> Statement[str]:
    """A source that became a target without consuming `field`, and could again by consuming it."""
    return sql(
        """with recursive steps as (
            select l.source_line_id as line_id, d.source_field from documents d
            join document_lines l on l.document_id = any(array[d.id])
            where d.tenant_id = $tenant and d.kind = $target and d.status <> 'VOID'
            union all
            select l.source_line_id, d.source_field from steps
            join document_lines l on l.id = any(array[steps.line_id])
            join documents d on d.id = any(array[l.document_id]))
        select d.number from steps
        join document_lines l on l.id = any(array[steps.line_id])
        join documents d on d.id = any(array[l.document_id])
        left join pools p on p.line_id = any(array[l.id]) and p.field is not distinct from $field
        where d.kind is not distinct from $source and steps.source_field <> $field
            and (d.status not in ('CLOSED', 'CANCELLED') or p.converted > 0)
        limit 1""",
        tenant=tenant_id,
        source=source_kind,
        field=field,
        target=target_kind,
    ).returning(str)
