"""The promises about amounts: a document's parts add up to it, and its figures agree with each other."""

from db.documents.credits import IS_DEARER
from db.model.kinds import BUILT_IN

_SAVES = """left join (select saved_id, count(*) as saves from events, unnest(document_ids) saved_id
        where type = 'DOCUMENTS_SAVED' group by 1) saved on saved_id = o.id"""
# The returns that name an invoice, and those invoices. Their credit notes are not simply parts of either.
_RETURNED = """select distinct unnest(array[s.document_id, n.original_id]) as returned_id
    from document_lines l join documents n on n.id = l.document_id
    left join document_lines s on s.id = l.source_line_id where l.source_quantity is not null"""
# Each document (o) that is as it was first saved or made, and is converted in full here for one field.
# The first release priced the parts of a made line by its price, so those are known by their exact amounts.
_COMPLETE = f"""(select l.document_id as id, p.field, count(*) as lines, sum(p.billed_net) as billed,
        bool_and(l.tax_percent is not null) as is_rated
    from pools p join document_lines l on l.id = p.line_id
    where p.converted = l.quantity and (l.source_line_id is null or abs(p.billed_amount - l.amount) < 1e-20)
    group by 1, 2) complete
    join documents o on o.id = complete.id and o.line_count = complete.lines {_SAVES}
    left join ({_RETURNED}) returned on returned_id = o.id"""
_IS_UNEDITED = "((o.batch_id is not null or saves = 1) and (o.corrections @? '$.refunds[*]') is not true)"

_CARRIED = """select d.id, d.source_field, d.rebills, place - 1 as place,
        (a ->> 'source_id')::bigint as source_id, (a ->> 'source_position')::int as source_place,
        (select sum((s ->> 'amount')::numeric) from jsonb_array_elements(a -> 'shares') s) as amount
    from documents d, jsonb_array_elements(d.adjustments) with ordinality each(a, place)
    where d.batch_id is not null and d.status <> 'VOID'"""

# What made documents (d) have sent back of the adjustments that they carried.
_SENT_BACK = """select (own ->> 'source_id')::bigint as source_id, d.source_field,
        own ->> 'billing' as billing,
        (select sum((s ->> 'amount')::numeric) from jsonb_array_elements(a -> 'shares') s) as amount
    from sent_back b join documents d on d.id = b.document_id, jsonb_array_elements(b.adjustments) a,
        lateral (select d.adjustments -> (a ->> 'source_position')::int as own) carried"""

_TARGETS = """select d.id, source_id, d.source_field, d.rebills, d.tax, d.rounding, d.tax_category,
        d.source_number is null as is_merged, b.document_id is not null as has_sent_back,
        case when d.prepaid then d.net + d.tax + d.rounding
            else coalesce(d.paid_amount, 0) - coalesce(b.paid_amount, 0) end as paid
    from (select distinct l.document_id, s.document_id as source_id
        from document_lines l join document_lines s on s.id = l.source_line_id) links
    join documents d on d.id = links.document_id and d.status <> 'VOID'
    left join sent_back b on b.document_id = d.id"""

# What charges a document (o) may have kept: all, if it has a part of a kind that may lead to no invoice,
# or if one has come back, perhaps after its last part.
_KEPT_CHARGES = f"""left join (select distinct source_id as keeper_id, t.source_field as keeper_field
        from ({_TARGETS}) t join documents d using (id) where d.kind not in {tuple(BUILT_IN)}
        union select source_id, source_field from ({_SENT_BACK}) sent
            where billing = 'FIRST' and amount > 0) keepers
        on (keeper_id, keeper_field) = (o.id, field),
    lateral (select coalesce(sum((share ->> 'amount')::numeric), 0) as kept
        from jsonb_path_query(o.adjustments, '$[*] ? (@.type == "CHARGE").shares[*]') share
        where keeper_id is not null) charges"""

AMOUNT_INVARIANTS = {
    "parts add up to their source": f"""
        with carried as ({_CARRIED})
        select format('document %s (%s) is billed for %s', o.id, o.number, billed + coalesce(adjusted, 0))
        from {_COMPLETE} left join (
            select source_id, source_field, sum(amount) as adjusted from (
                select source_id, source_field, amount from carried
                union all
                select source_id, source_field, -amount from ({_SENT_BACK}) sent
                union all
                select t.source_id, t.source_field, -c.amount from carried c
                join carried t on (t.id, t.place) = (c.source_id, c.source_place) where c.rebills) each
            group by 1, 2) a on (a.source_id, a.source_field) = (o.id, field) {_KEPT_CHARGES}
        where {_IS_UNEDITED} and returned_id is null
            and o.net + case when o.prices_include_tax then o.tax else 0 end - billed - coalesce(adjusted, 0)
                not between 0 and kept""",
    # A merged document is taxed afresh, and a default rate or an account's category changes an open tax,
    # which a marketplace's zero is too.
    "parts add up to an agreed tax": f"""
        with targets as ({_TARGETS})
        select format('document %s (%s) is billed for a tax of %s and a rounding of %s',
            o.id, o.number, parts.tax, parts.rounding)
        from {_COMPLETE} join (
            select t.source_id, t.source_field, sum(t.tax - coalesce(c.tax, 0)) as tax,
                sum(t.rounding - coalesce(c.rounding, 0)) as rounding,
                array_agg(distinct t.tax_category) as categories
            from targets t left join (select source_id, sum(tax) as tax, sum(rounding) as rounding
                from targets where rebills group by 1) c on c.source_id = t.id
            group by 1, 2 having not bool_or(t.is_merged or t.has_sent_back)) parts
        on (parts.source_id, parts.source_field) = (o.id, field) {_KEPT_CHARGES}
        where kept = 0 and {_IS_UNEDITED} and returned_id is null
            and (parts.tax, parts.rounding) <> (o.tax, o.rounding)
            and (o.marketplace is null or o.tax <> 0)
            and (o.kind = 'Invoice' or o.stated_total is not null or o.taxes @? '$[*] ? (@.amount != null)'
                or o.prices_include_tax and is_rated and categories = array[o.tax_category]
                    and not o.adjustments @? '$[*].shares[*] ? (@.tax_percent == null)')""",
    # A prepaid order covers its parts whatever they come to. A credit that rebills gives a payment back.
    # A delivery note passes on what its order was paid later, so an edit of that order is one of its own.
    "a payment is stated once": f"""
        with recursive targets as ({_TARGETS}), edited as (
            select o.id from documents o {_SAVES} where not {_IS_UNEDITED} and o.kind <> 'Invoice'
            union
            select t.id from edited join targets t on t.source_id = edited.id
            join documents d on d.id = t.id and d.kind <> 'Invoice')
        select format('document %s (%s) has parts that state %s as paid', o.id, o.number, parts.paid)
        from (select t.source_id, sum(t.paid - coalesce(c.paid, 0)) as paid, bool_or(t.rebills) as is_rebilled
            from targets t left join (select source_id, sum(paid) as paid
                from targets where rebills group by 1) c on c.source_id = t.id
            group by t.source_id, t.source_field) parts
        join documents o on o.id = parts.source_id {_SAVES}
        where {_IS_UNEDITED} and o.id not in (select id from edited) and case
            when o.prepaid then is_rebilled and parts.paid > o.net + o.tax + o.rounding
            else parts.paid > coalesce(o.paid_amount, 0) end
        union all
        select format('document %s (%s) states %s as paid', id, number, paid_amount) from documents
        where paid_amount is not null and (paid_amount <= 0 or prepaid
            or kind in ('Invoice', 'CreditNote') and paid_amount > net + tax + rounding)""",
    # A merged credit note has no total for each of its invoices.
    "a saved invoice covers its credit notes": f"""
        select format('document %s (%s) is %s at %s, and credited by %s',
            o.id, o.number, o.status, o.net + o.tax, string_agg(n.number, ', ' order by n.id))
        from (select l.document_id as invoice_id, c.document_id as note_id, bool_or({IS_DEARER}) as is_dearer
            from document_lines c join document_lines l on l.id = c.source_line_id group by 1, 2) links
        join documents o on o.id = invoice_id and o.kind = 'Invoice' and o.batch_id is null
        join documents n on n.id = note_id and n.kind = 'CreditNote' and n.status <> 'VOID'
        group by o.id
        having o.status in ('DRAFT', 'CANCELLED') or bool_or(is_dearer)
            or sum(n.net + n.tax) filter (where n.source_number is not null) > o.net + o.tax""",
    "a document's figures agree": """
        select format('document %s (%s)', id, number) from documents d, lateral (
            select sum((t ->> 'tax_amount')::numeric) as tax,
                coalesce(sum(net) filter (where t ->> 'name' is null), 0)
                    + coalesce(max(net) filter (where t ->> 'name' is not null), 0) as net
            from jsonb_array_elements(d.tax_by_rate) t, cast(t ->> 'net_amount' as numeric) net) breakdown
        where (breakdown.tax, breakdown.net) is distinct from (d.tax, d.net)
            or d.stated_total <> d.net + d.tax + d.rounding
        union all
        select format('document %s (%s) has lines of %s', id, number, amount) from documents d
        join (select document_id, sum(amount) as amount from document_lines group by 1) l on document_id = id
        where batch_id is not null and d.net + case when prices_include_tax then d.tax else 0 end
            is distinct from amount + (select coalesce(sum((share ->> 'amount')::numeric), 0)
                from jsonb_path_query(d.adjustments, '$[*].shares[*]') share)""",
}
