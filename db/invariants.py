"""The promises, checked against the stored data by queries that derive everything afresh."""

from dataclasses import dataclass

from db.amount_invariants import AMOUNT_INVARIANTS
from db.batches.batches import COUNTED
from db.confirmation_invariants import CONFIRMATION_INVARIANTS
from db.core.database import Database
from db.core.statement import sql
from db.correction_invariants import CORRECTION_INVARIANTS
from db.credit_invariants import CREDIT_INVARIANTS
from db.drop_invariants import DROP_INVARIANTS, SENT_LINES
from db.model.sources import CREDITED_QUANTITY

EXAMPLES = 20

_MADE_LINES = "document_lines l join documents d on d.id = l.document_id and d.batch_id is not null"
_CONVERTED = "coalesce(l.source_quantity, l.quantity)"
# Each line of a standing credit note that rebills (c), with its invoice's line (l) and that invoice (d).
_REBILLED = """documents n join document_lines c on c.document_id = n.id and n.rebills and n.status <> 'VOID'
    join document_lines l on l.id = c.source_line_id join documents d on d.id = l.document_id"""
# What standing targets have taken of each line, less what was rebilled or sent back.
# What a line has itself sent back counts among its amounts.
_TAKEN = f"""(select source_line_id, source_field, sum(quantity) as quantity, sum(amount) as amount,
        sum(exact) as exact from (
    select l.source_line_id, d.source_field, {_CONVERTED} as quantity, l.amount, l.exact_amount as exact
    from {_MADE_LINES} where d.status <> 'VOID'
        and (l.source_line_id is not null or l.source_quantity is null)
    union all
    select l.credited_line_id, '{CREDITED_QUANTITY}', l.quantity, l.amount, l.exact_amount
    from {_MADE_LINES} where d.status <> 'VOID' and l.credited_line_id is not null
    union all
    select l.source_line_id, d.source_field, -c.quantity, -c.amount,
        -l.exact_amount * c.quantity / round(l.quantity, 30)
    from {_REBILLED}
    union all
    select source_line_id, d.source_field, -quantity, -amount, -source_amount from {SENT_LINES}
    union all
    select line_id, b.field, 0, amount, exact_amount from {SENT_LINES}) each group by 1, 2)"""
_SHARES = "jsonb_path_query(d.adjustments, '$[*].shares[*]') share"

# The name of each invariant, and a query with a row of text for each violation.
INVARIANTS = {
    "nothing is converted twice": f"""
        select format('line %s has %s of %s converted for %s',
            s.id, m.quantity + coalesce(elsewhere + dropped, 0), s.quantity, source_field)
        from {_TAKEN} m join document_lines s on s.id = m.source_line_id
        left join pools p on p.line_id = s.id and p.field = source_field
        where m.quantity + coalesce(elsewhere + dropped, 0) > s.quantity""",
    "pools match the documents made": f"""
        select format('line %s records %s converted for %s, and its targets have %s for %s',
            coalesce(p.line_id, source_line_id), p.converted, p.billed_net, m.quantity, m.amount)
        from pools p full join {_TAKEN} m on p.line_id = source_line_id and p.field = source_field
        where (coalesce(p.converted, 0), coalesce(p.billed_net, 0))
                <> (coalesce(m.quantity, 0), coalesce(m.amount, 0))
            or abs(coalesce(p.billed_amount, 0) - coalesce(m.exact, 0)) > 1e-20""",
    "pools follow their lines": """
        select format('the pool %s of line %s has the quantity %s', p.field, p.line_id, p.quantity)
        from pools p left join document_lines l on l.id = p.line_id
        where p.quantity is distinct from l.quantity""",
    "every reservation belongs to a pending line": """
        select format('line %s has %s held, and pending batch lines reserve %s', line_id, held, owned)
        from pools left join (
            select line_id, pending_quantity_field as field, sum(bl.requested_quantity) as owned
            from batch_lines bl join batches b on b.id = bl.batch_id
            where bl.status = 'PENDING' group by 1, 2) o using (line_id, field)
        where held <> coalesce(owned, 0)""",
    "every pending line is reserved by an open batch": """
        select format('batch %s, sequence %s', bl.batch_id, bl.sequence)
        from batch_lines bl left join batches b on b.id = bl.batch_id
        left join document_lines l on l.id = bl.line_id
        left join pools p on p.line_id = l.id and p.field = b.pending_quantity_field
        where b.id is null or bl.status = 'PENDING'
            and (b.completed_at is not null or l.id is not null and p.line_id is null)""",
    "counters match the lines": f"""
        select format('batch %s', number) from batches b
        where not has_deleted_lines and task is distinct from 'DELETE'
            and (pending_lines, succeeded_lines, failed_lines, skipped_lines, cancelled_lines, short_lines,
                requested_quantity, processed_quantity) <> {COUNTED}""",
    "problems match the lines": """
        select format('batch %s counts %s lines for %s, and has %s', b.number, p.lines, reason, l.lines)
        from batch_problems p full join (
            select batch_id, reason, count(*) as lines from batch_lines where reason is not null
            group by 1, 2) l
        using (batch_id, reason) join batches b on b.id = batch_id
        where not has_deleted_lines and task is distinct from 'DELETE'
            and coalesce(p.lines, 0) <> coalesce(l.lines, 0)""",
    "every succeeded line has its target line": f"""
        select format('batch %s, sequence %s', bl.batch_id, bl.sequence) from batch_lines bl
        left join (select d.batch_id, l.source_line_id as line_id, sum({_CONVERTED}) as quantity
            from {_MADE_LINES} where l.source_quantity is not null group by 1, 2) returned
        using (batch_id, line_id)
        left join document_lines l on l.document_id = bl.result_document_id and l.source_line_id = bl.line_id
        where bl.status = 'SUCCEEDED' and (l.id is null
            or coalesce(returned.quantity, l.quantity) <> bl.processed_quantity)""",
    "no batch line is converted twice": f"""
        select format('line %s of document %s (%s)', l.number, d.id, d.number) from {_MADE_LINES}
        join batch_lines bl on (bl.line_id, bl.batch_id) = (l.source_line_id, d.batch_id)
        where (bl.status <> 'SUCCEEDED'
                or bl.result_document_id is distinct from d.id and l.source_quantity is null)
            and least(l.unit_price, l.exact_amount) >= 0""",
    "made documents are announced once": """
        select format('document %s is %s, with %s events', id, coalesce(d.number, 'gone'), coalesce(times, 0))
        from (select id, number from documents where batch_id is not null) d
        full join (select told as id, count(*) as times from events, unnest(document_ids) told
            where type = 'DOCUMENTS_CREATED' group by 1) e using (id)
        where d.number is null or times is distinct from 1""",
    "every open batch will be taken up": """
        select format('batch %s is %s with nothing due', number, status) from batches
        where (task is null) <> (due_at is null) or task is null and completed_at is null
            and status <> 'PAUSED' and (status <> 'DRAFT' or matching is not null)""",
    "end statuses are true": """
        select format('batch %s is %s', number, status) from batches
        where status <> 'FAILED' and (completed_at is not null)
                <> (status in ('COMPLETED', 'COMPLETED_WITH_ERRORS', 'CANCELLED'))
            or status = 'COMPLETED' and failed_lines + cancelled_lines > 0""",
    "no record waits for a batch that has ended": """
        select format('batch %s', batch_id) from (select distinct batch_id from picks) p
        left join batches b on b.id = batch_id where b.id is null or b.completed_at is not null""",
    "numbers have no gap and no duplicate": """
        select format('%s numbers of %s run from %s to %s, and there are %s',
            kind, company, min(serial), max(serial), count(*))
        from documents where batch_id is not null group by tenant_id, company, kind, series_run
        having count(*) <> max(serial) - min(serial) + 1 or count(*) <> count(distinct serial)""",
    "numbers show their serial": """
        select format('document %s (%s) has the serial %s', id, number, serial) from documents
        where batch_id is not null and (strpos(number, serial::text) > 0) is not true""",
    "no made document is missing": """
        select format('the %s series of %s has issued %s numbers, and %s documents have one',
            s.kind, s.company, run.value, d.documents)
        from series s cross join jsonb_each_text(s.issued) run left join (
            select tenant_id, company, kind, series_run, count(*) as documents, min(serial) as first
            from documents where batch_id is not null group by 1, 2, 3, 4) d
        on (d.tenant_id, d.company, d.kind, d.series_run) = (s.tenant_id, s.company, s.kind,
            s.edition || '/' || run.key)
        where s.kind <> '' and (d.documents, d.first) is distinct from
            (run.value::bigint, coalesce((s.starts ->> run.key)::bigint, s.first_number))""",
    "totals match the lines": f"""
        select format('document %s (%s)', coalesce(d.id, l.document_id), d.number)
        from documents d full join (
            select document_id, sum(lines) as lines, sum(net) as net,
                array_agg(net * tax_percent * 0.01) as unrounded_taxes
            from (select document_id, tax_percent, count(*) as lines, sum(net) as net
                from document_lines group by 1, 2) rates group by 1) l on l.document_id = d.id
        where (d.line_count, d.net, d.tax) is distinct from (
            l.lines,
            l.net + (select coalesce(sum((share ->> 'net')::numeric), 0) from {_SHARES}),
            case when d.adjustments = '[]' and d.taxes = '[]' and d.stated_total is null
                    and not d.prices_include_tax and (d.kind <> 'CreditNote' or d.batch_id is null)
                then (select coalesce(sum(round(tax, scale(d.net))), 0) from unnest(unrounded_taxes) tax)
                else (select sum((t ->> 'tax_amount')::numeric) from jsonb_array_elements(d.tax_by_rate) t)
            end)""",
    **AMOUNT_INVARIANTS,
    **CONFIRMATION_INVARIANTS,
    **DROP_INVARIANTS,
    **CREDIT_INVARIANTS,
    **CORRECTION_INVARIANTS,
    "targets stay in their source's place": f"""
        select format('document %s (%s)', d.id, d.number) from {_MADE_LINES}
        join document_lines s on s.id = l.source_line_id join documents o on o.id = s.document_id
        left join (select distinct l.id from {_REBILLED}) rebilled on rebilled.id = l.id
        where d.status <> 'VOID' and rebilled.id is null
            and (d.tenant_id, d.company, d.branch, d.account, d.currency, l.item)
            is distinct from (o.tenant_id, o.company, o.branch,
                case when l.source_quantity is null then o.account else d.account end, o.currency,
                case when l.source_quantity is not null and l.credited_line_id is null and l.item = 'Refund'
                    then l.item else s.item end)""",
    "batches stay in their place": """
        select format('batch %s holds a line of document %s (%s)', b.number, d.id, d.number)
        from batch_lines bl join batches b on b.id = bl.batch_id
        join document_lines l on l.id = bl.line_id join documents d on d.id = l.document_id
        where (d.tenant_id, d.company) is distinct from (b.tenant_id, b.company)
            or bl.status = 'PENDING' and d.branch is distinct from b.branch
        union all
        select format('batch %s made document %s (%s)', b.number, d.id, d.number)
        from documents d join batches b on b.id = d.batch_id
        where (d.tenant_id, d.company, d.branch) is distinct from (b.tenant_id, b.company, b.branch)""",
    "users stay in their tenant": """
        select format('user %s has %s in tenant %s', u.id, what, used.tenant_id) from (
            select 'a credential' as what, tenant_id, user_id from credentials
            union select 'a batch', tenant_id, created_by from batches
            union select 'a schedule', tenant_id, owner_id from schedules) used
        join users u on u.id = user_id where u.tenant_id <> used.tenant_id""",
    "what is cancelled by hand stays cancelled": """
        select format('document %s (%s) is %s', id, number, status) from documents
        where saved_status is not null and status <> 'CANCELLED'""",
    "stock is not negative": """
        select format('%s at %s has %s', item, branch, on_hand) from stock
        where on_hand < 0 or on_hand = 'NaN'""",
    "mail belongs to a document that stands": """
        select format('document %s', m.document_id) from mails m
        left join documents d on (d.id, d.tenant_id, d.batch_id) = (m.document_id, m.tenant_id, m.batch_id)
        group by m.document_id
        having bool_or(d.id is null or d.status = 'VOID') or count(*) filter (where is_latest) <> 1""",
    "postings belong to a document that stands": """
        select format('document %s in %s', document_id, system) from postings p
        left join documents d on d.id = document_id and d.batch_id is not null
        left join posting_systems s on (s.tenant_id, s.name) = (d.tenant_id, p.system)
        where s.name is null or d.status = 'VOID' and p.error is null
            or (d.tenant_id, p.system, d.company, d.branch, d.kind) not in (table posting_places)
            or num_nonnulls(external_id, error, nullif(in_progress, false)) <> 1""",
    "unposted documents are listed": """
        select format('document %s (%s) for %s', d.id, d.number, s.name) from posting_systems s
        join (select tenant_id, position, unnest(document_ids) as id from events
            where type = 'DOCUMENTS_CREATED') e on e.tenant_id = s.tenant_id and e.position <= s.position
        join documents d on d.id = e.id and d.status <> 'VOID'
        left join postings p on (p.document_id, p.system) = (d.id, s.name)
        left join unposted u on (u.document_id, u.system, u.tenant_id, u.kind, u.company, u.date)
            = (d.id, s.name, d.tenant_id, d.kind, d.company, d.date)
        where p.external_id is null and u.document_id is null""",
    "pools take what they can of an outside count": """
        select format('line %s has %s elsewhere, and %s has %s', line_id, p.elsewhere, c.system, c.quantity)
        from outside_counts c left join pools p using (line_id, field)
        where p.elsewhere is distinct from least(c.quantity, p.quantity - p.converted)""",
    "open documents are listed": """
        select format('document %s for %s', document_id, field) from open_documents o full join (
            select distinct d.id as document_id, c.pending_quantity_field as field,
                d.tenant_id, d.kind, d.company, d.branch, d.date
            from documents d join document_lines l on l.document_id = d.id
            join conversions c on (c.tenant_id, c.source_kind) = (d.tenant_id, d.kind)
            left join pools p on p.line_id = l.id and p.field = c.pending_quantity_field
            where c.pending_quantity_field is not null and d.status <> 'VOID'
                and d.kind not in ('Invoice', 'CreditNote')
                and (d.status not in ('CLOSED', 'CANCELLED') or not exists (
                    select from jsonb_array_elements(c.criteria) rule where rule ->> 'field' = 'status'
                        and rule ->> 'operator'
                            = case when rule -> 'values' ? d.status then 'NOT_IN' else 'IN' end))
                and l.quantity > coalesce(p.converted + p.elsewhere + p.dropped + p.held, 0)) e
        using (document_id, field)
        where (o.tenant_id, o.kind, o.company, o.branch, o.date)
            is distinct from (e.tenant_id, e.kind, e.company, e.branch, e.date)""",
}


@dataclass(frozen=True, slots=True)
class Violation:
    invariant: str
    detail: str


async def audit(db: Database) -> list[Violation]:
    """A few examples of each fault. It reads one snapshot, so it can run beside live work."""
    violations = []
    async with db.snapshot() as tx:
        # Every query reads whole tables. On stale statistics, a nested loop would take quadratic time.
        await tx.command("set local enable_nestloop = off")
        for invariant, query in INVARIANTS.items():
            # Materialized, or the limit would win a plan that is quick only if violations are common.
            examples = f"with found as materialized ({query}) select * from found limit {EXAMPLES}"
            details = await tx.all(sql(examples).returning(str))
            violations += [Violation(invariant, detail) for detail in details]
    return violations
