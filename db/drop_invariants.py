"""The promises about what is dropped."""

# Each line that a made document has sent back to its source, with that document (d).
SENT_LINES = """sent_back b join documents d on d.id = b.document_id, jsonb_to_recordset(b.lines)
    sent(line_id bigint, source_line_id bigint, quantity numeric, exact_amount numeric, amount numeric,
        source_amount numeric)"""

DROP_INVARIANTS = {
    "each unit is converted, dropped or pending": """
        select format('line %s records %s dropped for %s, and its drops come to %s',
            line_id, p.dropped, field, x.quantity)
        from pools p full join (select line_id, field, sum(quantity) as quantity from drops group by 1, 2) x
        using (line_id, field)
        where coalesce(p.dropped, 0) <> coalesce(x.quantity, 0)
            or p.converted + p.elsewhere + p.dropped > p.quantity""",
    "drops belong to documents that stand": """
        select format('line %s of document %s', x.line_id, x.document_id) from drops x
        left join document_lines l on (l.id, l.document_id) = (x.line_id, x.document_id)
        left join documents d on d.id = l.document_id left join documents t on t.id = x.target_id
        where d.id is null or d.status = 'VOID' or d.kind in ('Invoice', 'CreditNote')
            or x.target_id is not null and (t.status <> 'VOID' and t.reference is not null) is not true
            or x.goes_back and d.batch_id is null""",
    # Where its own document moved none, it gives back what an earlier step took.
    "a drop undoes no more stock than was moved": """
        select format('line %s of document %s (%s)', l.number, d.id, d.number) from drops x
        join document_lines l on l.id = x.line_id join documents d on d.id = l.document_id
        where x.stock_sign <> 0 group by l.id, d.id
        having d.batch_id is null or not l.stocked or sum(x.quantity) > l.quantity
            or bool_or(x.stock_sign <> coalesce(nullif(-d.stock_sign, 0), 1))""",
    "what is dropped back to its source has gone there": f"""
        select format('line %s has %s dropped to go back, and has sent %s', line_id, x.quantity, s.quantity)
        from (select line_id, field, sum(quantity) as quantity from drops where goes_back group by 1, 2) x
        full join (select line_id, b.field, quantity from {SENT_LINES}) s using (line_id, field)
        where coalesce(x.quantity, 0) <> coalesce(s.quantity, 0)
        union all
        select format('line %s counts %s targets that sent it back, and %s did', line_id, taken_back, targets)
        from pools full join (select source_line_id as line_id, d.source_field as field, count(*) as targets
            from {SENT_LINES} group by 1, 2) s using (line_id, field)
        where coalesce(taken_back, 0) <> coalesce(targets, 0)""",
    "a confirmation drops no more than it left": """
        select format('line %s has %s dropped with document %s', line_id, quantity, target_id) from drops x
        left join confirmations c on c.source_id = x.document_id and x.target_id = any(c.target_ids)
        where target_id is not null
            and (c.drop_rest is null or quantity > (c.rest ->> line_id::text)::numeric)""",
    "unsigned rests are marked": """
        select format('document %s for %s', document_id, field) from open_documents o
        left join (select source_id as document_id, field from confirmations where rest <> '{}'
            union select source_id, field from rejected_confirmations) c
        using (document_id, field)
        where o.is_unsigned <> (o.kind = 'DeliveryNote' and c.field is not null)""",
}
