"""The promises about confirmations."""

_TARGETS = "(select *, unnest(target_ids) as id from confirmations) c"
# A source whose targets are all credited may be deleted, and its confirmations go with it.
_HAVE_A_SOURCE = "select l.document_id from document_lines l join document_lines s on s.id = l.source_line_id"

CONFIRMATION_INVARIANTS = {
    "a reference is converted once": f"""
        select format('document %s (%s) has the reference %s, which is recorded as %s',
            id, d.number, d.reference, c.reference)
        from (select * from documents where reference is not null) d full join {_TARGETS} using (id)
        where d.number is null or (c.reference is not null or d.status <> 'VOID' and id in ({_HAVE_A_SOURCE}))
            and (d.reference, d.conversion_key, d.batch_id)
                is distinct from (c.reference, c.conversion_key, c.batch_id)""",
    "a confirmed quantity is never cut": f"""
        select format('reference %s of document %s confirms %s of line %s, and its targets have %s',
            reference, source_id, confirmed.quantity, line_id, made.quantity)
        from (select source_id, conversion_key, reference, key::bigint as line_id, value::numeric as quantity
            from confirmations, jsonb_each_text(quantities)
            where target_ids <> '{{}}' and (source_id, conversion_key, reference) not in (
                select source_id, c.conversion_key, c.reference from {_TARGETS}
                join documents d using (id) where d.status = 'VOID')) confirmed
        left join (
            select source_id, conversion_key, reference, l.source_line_id as line_id,
                sum(coalesce(l.source_quantity, l.quantity)) as quantity
            from {_TARGETS} join document_lines l on l.document_id = c.id group by 1, 2, 3, 4) made
        using (source_id, conversion_key, reference, line_id)
        where made.quantity is distinct from confirmed.quantity""",
    "a batch of confirmations reserves what they confirm": """
        select format('batch %s, sequence %s', b.number, bl.sequence) from batch_lines bl
        join batches b on b.id = bl.batch_id and b.payload ? 'confirmations'
        join document_lines l on l.id = bl.line_id
        left join confirmations c on (c.source_id, c.batch_id) = (bl.document_id, bl.batch_id)
        where bl.status = 'PENDING' and (c.target_ids <> '{}'
            or (c.quantities ->> bl.line_id::text)::numeric is distinct from bl.requested_quantity)""",
}
