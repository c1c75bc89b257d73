"""The promises about credits: together they never go beyond their invoice."""

# Each standing credit note that names its one invoice, or that was made from that invoice alone.
_CREDITS = """select n.id, invoice_id, n.original_id is not null as is_bounded from (
        select id, original_id as invoice_id from documents where original_id is not null
        union
        select c.document_id, l.document_id from document_lines c
        join document_lines l on l.id = c.source_line_id) links
    join documents n on n.id = links.id and n.kind = 'CreditNote' and n.status <> 'VOID'
        and n.source_number is not null
    join documents i on i.id = invoice_id and i.kind = 'Invoice'"""

# A document's own taxes are all on one net, and count as one rate.
_RATES = """select d.id, rate, max(net_amount) + sum(tax_amount) as gross
    from documents d, jsonb_to_recordset(d.tax_by_rate)
            as t(name text, percent numeric, category text, net_amount numeric, tax_amount numeric),
        lateral (select case when name is null
            then format('%s%% %s', trim_scale(percent), category) else 'its own taxes' end as rate) each
    where d.id in (select id from credits union select invoice_id from credits) group by 1, 2"""

CREDIT_INVARIANTS = {
    # Earlier releases kept only to the total, so a rate counts once a later credit note has used it.
    "no invoice is credited beyond a rate": f"""
        with credits as ({_CREDITS}), rates as ({_RATES})
        select format('document %s (%s) has %s at %s, and is credited with %s',
            i.id, i.number, coalesce(billed.gross, 0), credited.rate, credited.gross)
        from (select invoice_id, rate, sum(gross) as gross from credits join rates using (id)
            group by 1, 2 having bool_or(is_bounded and gross > 0)) credited
        join documents i on i.id = invoice_id
        left join rates billed on (billed.id, billed.rate) = (invoice_id, credited.rate)
        where credited.gross > greatest(billed.gross, 0)""",
    "no invoice is credited beyond a quantity": """
        select format('line %s has %s, of which %s is credited', l.id, l.quantity, sum(c.quantity))
        from document_lines c join documents n on n.id = c.document_id and n.kind = 'CreditNote'
        join document_lines l on l.id = coalesce(c.credited_line_id, c.source_line_id)
        join documents i on i.id = l.document_id and i.kind = 'Invoice'
        where n.status <> 'VOID'
        group by l.id having sum(c.quantity) > l.quantity and bool_or(n.original_id is not null)""",
    "a credit note's invoice stands": """
        select format('document %s (%s)', n.id, n.number) from documents n
        left join documents i on i.id = n.original_id and i.status not in ('VOID', 'DRAFT', 'CANCELLED')
        where n.original_id is not null and n.status <> 'VOID'
            and (n.tenant_id, n.company, n.original_number, n.currency, 'Invoice')
                is distinct from (i.tenant_id, i.company, i.number, i.currency, i.kind)""",
}
