"""The promises about orders that are edited or corrected after they are billed."""

_REFUNDS = """select (r ->> 'credit_id')::bigint as credit_id, sum((r ->> 'amount')::numeric) as amount
    from documents, jsonb_array_elements(corrections -> 'refunds') r group by 1"""
_DEDUCTED = """select n.id, -sum((share ->> 'amount')::numeric) as amount
    from documents n, jsonb_path_query(n.adjustments, '$[*] ? (@.deducts_credits == true).shares[*]') share
    where n.rebills and n.status <> 'VOID' group by 1"""
# Each document with each standing document that was made from it.
_MADE = """(select distinct s.document_id as source_id, d.id, d.kind, d.rebills, d.source_number,
        d.net + d.tax + d.rounding as payable
    from document_lines l join document_lines s on s.id = l.source_line_id
    join documents d on d.id = l.document_id and d.status <> 'VOID')"""

CORRECTION_INVARIANTS = {
    # A deduction is without tax unless prices include it. It is gone with an order that was deleted.
    "deducted money is allowed for on its order": f"""
        with made as {_MADE}
        select format('credit note %s deducts %s, and orders allow for %s', n.id, d.amount, r.amount)
        from ({_DEDUCTED}) d full join ({_REFUNDS}) r on r.credit_id = d.id
        left join documents n on n.id = coalesce(d.id, r.credit_id)
        where d.id is null or n.prices_include_tax and r.amount > d.amount
            or r.credit_id is null and d.id in (select c.id from made c join made i on i.id = c.source_id)""",
    "billed differences stay in their order's place": """
        select format('document %s (%s)', o.id, o.number)
        from billed_differences b join documents o on o.id = b.document_id
        where (b.tenant_id, b.kind, b.company, b.branch) <> (o.tenant_id, o.kind, o.company, o.branch)""",
    # Only where the total was agreed, and all of it is invoiced directly and with nothing to remember.
    "an edited order comes to its invoices and its billed difference": f"""
        with made as {_MADE}
        select format('document %s (%s) is billed for %s, with a difference of %s',
            o.id, o.number, billed, b.amount)
        from billed_differences b join documents o on o.id = b.document_id
        join (select l.document_id, count(*) as lines from document_lines l
            join pools p on p.line_id = l.id and p.converted = l.quantity group by 1) complete
            on (complete.document_id, complete.lines) = (o.id, o.line_count)
        join (select i.source_id, sum(i.payable - coalesce(c.payable, 0)) as billed
            from made i left join (select source_id, sum(payable) as payable
                from made where rebills group by 1) c on c.source_id = i.id
            group by 1 having bool_and(i.kind = 'Invoice' and i.source_number is not null)) invoices
            on invoices.source_id = o.id
        where o.corrections is null and (o.prices_include_tax or o.stated_total is not null)
            and o.net + o.tax + o.rounding <> billed + b.amount""",
}
