"""What must hold when the work is done, read straight from the tables. Each check yields what is wrong."""

from collections import Counter, defaultdict
from decimal import Decimal

from db.invariants import audit
from tests.faults.harness.ledger import DEPOT_COMPANY, REFUND, SCARCE

_PENNY = Decimal("0.01")
_PROVOKED = (
    "a faulty record",
    "ActionOverran",
    "waiting_for_database",
    "timeout graceful shutdown exceeded",  # an API is terminated while another fault holds up a request
    "Unclosed Pipeline",  # the Redis client's remark on a connection that timed out as it was put away
)


async def units(cluster, ledger):
    """Every line of every order is converted exactly once, for exactly its value, less what was rebilled."""
    rows = await cluster.sql(
        """with standing as (select l.*, d.rebills from document_lines l
            join documents d on d.id = l.document_id and d.status <> 'VOID'),
        taken as (select source_line_id, quantity, amount from standing union all
            select t.source_line_id, -c.quantity, -c.amount
            from standing c join standing t on t.id = c.source_line_id where c.rebills)
        select o.number, string_agg(trim_scale(quantity) || ' ' || amount, ', ' order by line) from (
            select s.document_id, s.number as line, sum(t.quantity) as quantity, sum(t.amount) as amount
            from taken t join document_lines s on s.id = t.source_line_id group by 1, 2) made
        join documents o on o.id = made.document_id and o.batch_id is null and o.kind <> 'SalesReturn'
        where o.company <> $1 group by 1""",
        DEPOT_COMPANY,
    )
    for problem in _differences(ledger.due, dict(map(tuple, rows))):
        yield problem


async def adjustments(cluster, ledger):
    """Each order's own allowance and charge are billed once. The position -1 is for `corrections`."""
    rows = await cluster.sql(
        """with carried as (
            select d.id, d.rebills, place - 1 as place, (a ->> 'source_id')::bigint as source_id,
                (a ->> 'source_position')::int as source_place,
                (a ->> 'amount')::numeric * case a ->> 'type' when 'CHARGE' then 1 else -1 end as amount
            from documents d, jsonb_array_elements(adjustments) with ordinality each(a, place)
            where status <> 'VOID' and a ->> 'source_position' <> '-1')
        select o.number, sum(amount) from (select source_id, amount from carried union all
            select t.source_id, -c.amount from carried c
            join carried t on (t.id, t.place) = (c.source_id, c.source_place) where c.rebills) billed
        join documents o on o.id = source_id and o.batch_id is null group by 1"""
    )
    for problem in _differences(ledger.adjusted, dict(map(tuple, rows))):
        yield problem


async def refunds(cluster, ledger):
    """A return is credited for just its amount, unless some is pending. Its goods may have less left."""
    for number, credited, is_goods, is_whole in await cluster.sql(
        """select r.number, coalesce(credited, 0), l.stocked, coalesce(p.converted = l.quantity, false)
        from documents r join document_lines l on l.document_id = r.id left join pools p on p.line_id = l.id
        left join (select source_number as number, sum(net + tax) as credited from documents
            where kind = 'CreditNote' and status <> 'VOID' group by 1) c on c.number = r.number
        where r.number = any($1)""",
        list(ledger.refunds),
    ):
        if credited > REFUND + is_goods * _PENNY or not (is_goods or is_whole == (credited == REFUND)):
            yield f"{number} is credited with {credited}"


async def corrections(cluster):
    """What rebilling credit notes have deducted is allowed for on the next invoices, to a penny each."""
    ((deducted, allowed, count),) = await cluster.sql(
        """select coalesce(sum(amount) filter (where deducts and rebills), 0),
            coalesce(sum(case when kind = 'Invoice' then amount when rebills then -amount end)
                filter (where not deducts), 0),
            count(*) filter (where deducts and rebills)
        from documents, jsonb_array_elements(adjustments) a, lateral (
            select (a ->> 'amount')::numeric as amount, a @> '{"deducts_credits": true}' as deducts) each
        where status <> 'VOID' and (deducts or a ->> 'source_position' = '-1')"""
    )
    if abs(deducted - allowed) > count * _PENNY:
        yield f"{deducted} is deducted, and {allowed} allowed for"


async def stock(cluster, ledger):
    """What a credit rebills is sold again, so only one that just restocks leaves more on hand."""
    expected = Counter(ledger.stock)
    for *place, quantity in await cluster.sql(
        """select d.company, d.branch, item, sum(quantity) from batches b
        join documents d on d.batch_id = b.id and d.status <> 'VOID'
        join document_lines l on l.document_id = d.id
        where b.options @> '{"restock": true}' and not d.rebills and l.stocked group by 1, 2, 3"""
    ):
        expected[tuple(place)] += quantity
    rows = await cluster.sql("select company, branch, item, on_hand from stock")
    for problem in _differences(expected, {tuple(row[:3]): row[3] for row in rows}):
        yield problem


async def shipments(cluster, warehouse):
    """Each is on one delivery note, and just what was signed for or delivered again is invoiced."""
    rows = await cluster.sql(
        """with made as (select l.id, source_line_id, reference, kind, quantity from document_lines l
            join documents d on d.id = l.document_id and d.status <> 'VOID' and d.company = $1)
        select o.number, p.dropped,
            (select array_agg(reference || ' ' || trim_scale(quantity) order by reference) from made
                where source_line_id = l.id and kind = 'DeliveryNote'),
            (select sum(quantity) from made where kind = 'Invoice'
                and source_line_id in (select l.id union select id from made where source_line_id = l.id))
        from documents o join document_lines l on l.document_id = o.id join pools p on p.line_id = l.id
        where o.company = $1 and o.batch_id is null""",
        DEPOT_COMPANY,
    )
    for problem in _differences(warehouse.due, {number: figures for number, *figures in rows}):
        yield problem


async def series(cluster):
    rows = await cluster.sql(
        "select company, kind, array_agg(number) from documents where batch_id is not null group by 1, 2"
    )
    for company, kind, numbers in rows:
        serials = sorted(int(number.partition("-")[2]) for number in numbers)
        if serials != list(range(1, len(serials) + 1)):
            yield f"{company} has {len(serials)} of {kind}, numbered up to {serials[-1]}"


async def whole_chunks(cluster):
    """A batch's counters, its line results and its documents tell the same story."""
    rows = await cluster.sql(
        """select number, processed_quantity, coalesce(results, 0), coalesce(made, 0) from batches b
        left join (select batch_id as id, sum(processed_quantity) as results from batch_lines group by 1) r
            using (id)
        left join (select batch_id as id, sum(coalesce(source_quantity, quantity)) as made
            from documents d join document_lines l on l.document_id = d.id group by 1) m using (id)"""
    )
    for number, counted, results, made in rows:
        if not counted == results == made:
            yield f"{number} counts {counted}, its lines say {results} and its documents {made}"


async def events(cluster):
    for document_id, times in await cluster.sql(
        """select id, count(told.id) from (select id from documents where batch_id is not null) made
        full join (select unnest(document_ids) as id from events where type = 'DOCUMENTS_CREATED') told
            using (id)
        group by id having count(told.id) <> 1 or count(made.id) <> 1"""
    ):
        yield f"document {document_id} is in {times} events, or was never made"


async def webhooks(cluster, inbox):
    """Each batch's last ending has arrived. A repeat has the id of the first, and an id has one body."""
    messages = {}
    for message_id, batch in inbox.received:
        if messages.setdefault(message_id, batch) != batch:
            yield f"{message_id} came with two bodies"
    told = {(b["number"], b["status"], b["succeededLines"], b["failedLines"]) for b in messages.values()}
    for row in await cluster.sql("select number, status, succeeded_lines, failed_lines from batches"):
        if tuple(row) not in told:
            yield f"nothing told of {tuple(row)}"
    ((endings,),) = await cluster.sql("select count(*) from events where type = 'BATCH_FINISHED'")
    if endings != len(messages):
        yield f"{endings} endings came under {len(messages)} ids"


async def reservations(cluster):
    for line_id, held in await cluster.sql("select line_id, held from pools where held <> 0"):
        yield f"line {line_id} still has {held} held"


async def promised_once(cluster):
    """No edit lowers a line, so one with stock falls short only if another batch or a return took it too."""
    for row in await cluster.sql(
        """select batch_id, message from batch_lines
        where (reason = 'NOTHING_PRODUCED' or reason = 'PARTLY_CONVERTED' and item <> $1)
            and line_id not in (select credited_line_id from document_lines where credited_line_id > 0)""",
        SCARCE,
    ):
        yield "batch {}: {}".format(*row)


async def submissions(cluster, accepted):
    """A key, or a schedule's tick, has one batch a branch: those that its receipt named."""
    made = defaultdict(set)
    for key, branch, company, ids in await cluster.sql(
        "select submission_key, branch, company, array_agg(id) from batches group by 1, 2, 3"
    ):
        made[key].update(ids)
        if len(ids) > (2 if company == DEPOT_COMPANY else 1):  # an order's second shipment has its own
            yield f"{key} made the batches {ids} for {branch}"
    for problem in _differences(accepted, {key: made[key] for key in accepted}):
        yield problem


async def ticks(cluster, expected):
    ((fired,),) = await cluster.sql(
        "select count(*) from job_runs where kind = 'SCHEDULE' and status = 'SUCCEEDED'"
    )
    if fired != expected:
        yield f"{expected} ticks fired {fired} times"


async def open_batches(cluster):
    for row in await cluster.sql(
        """select number, status, task, pending_lines, lease_owner, lease_expires_at, due_at from batches
        where completed_at is null or task is not null"""
    ):
        yield str(dict(row))


async def last_states(cluster, subscribers):
    for batch_id in subscribers.waiting.values():
        yield f"a follower of batch {batch_id} still waits"
    rows = await cluster.sql("select id, status, succeeded_lines, failed_lines, false from batches")
    sent = {
        i: (s.status, s.succeededLines, s.failedLines, s.isVoiding) for i, s in subscribers.newest.items()
    }
    for problem in _differences({row[0]: tuple(row[1:]) for row in rows}, sent):
        yield problem


async def processes(cluster):
    """None has ended by itself, or logged an error that no fault explains."""
    for process in cluster.processes:
        if process.ended_by_itself:
            yield f"{process.log.name} ended with {process.exit_code}"
        for entry in process.log.read_text().splitlines():
            is_error = '"level": "error"' in entry or not entry.startswith("{")
            if is_error and not any(cause in entry for cause in _PROVOKED):
                yield f"{process.log.name}: {entry[:200]} … {entry[-400:]}"


async def auditor(cluster):
    async with cluster.database() as db:
        for violation in await audit(db):
            yield f"{violation.invariant}: {violation.detail}"


async def credits_of_each_kind(cluster):
    """The clerks choose their chores by chance, so they go on until they have done each."""
    (made,) = await cluster.sql(
        """select bool_or(stock_sign = 1 and not rebills) as restocks, bool_or(rebills) as rebills,
            bool_or(source_number <> original_number) as "is from a return"
        from documents where kind = 'CreditNote'"""
    )
    for name, is_made in made.items():
        if not is_made:
            yield f"no credit note {name}"


def _differences(expected, found):
    for key in expected.keys() | found.keys():
        if expected.get(key) != found.get(key):
            yield f"{key} should be {expected.get(key)}, and is {found.get(key)}"
