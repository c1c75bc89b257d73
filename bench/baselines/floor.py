"""The floor: what PostgreSQL alone needs to turn five-line orders into invoices.

One connection, one statement to reserve, and one statement and commit a chunk. With no API, queue,
permissions, checks, events or failure handling, it is a bound that no product can reach.
"""

import time

import asyncpg

LINES_PER_ORDER = 5

_TABLES = """
create schema floor;
create table doc(id bigint generated always as identity primary key, kind text not null,
  number text not null, account int not null, source bigint references doc, total numeric,
  created timestamptz default now(), unique(kind, number));
create table line(id bigint generated always as identity primary key,
  doc bigint not null references doc, no int not null, item int not null, qty numeric not null,
  price numeric not null, net numeric, tax numeric, source bigint references line, unique(doc, no));
create table pool(line bigint primary key references line, pending numeric not null check (pending >= 0),
  held numeric not null check (held >= 0)) with (fillfactor = 70);
create table stock(item int primary key, qty numeric not null check (qty >= 0)) with (fillfactor = 50);
create table series(kind text primary key, last bigint not null);
create table batch(id int primary key, succeeded int not null default 0);
create table batch_line(batch int not null references batch, seq int, line bigint not null references line,
  qty numeric not null, status text not null, result bigint references doc,
  primary key(batch, seq)) with (fillfactor = 70);

insert into series values ('invoice', 0);
insert into batch values (1);
insert into stock select i, 1e9 from generate_series(0, 499) i;
insert into doc(kind, number, account) select 'order', 'SO-' || i, i % 200
  from generate_series(1, {orders}) i;
insert into line(doc, no, item, qty, price) select d.id, n, (d.id * 7 + n) % 500, 1 + (d.id + n) % 9, 12.34
  from doc d, generate_series(1, {lines}) n order by d.id, n;
insert into pool select id, qty, 0 from line;
analyze doc, line, pool, stock, series, batch, batch_line;
"""

_RESERVE = """
with taken as (update pool set held = pending where pending > held returning line, held)
insert into batch_line select 1, row_number() over (order by line), line, held, 'pending' from taken
"""

_CHUNK = """
with work as materialized (
  select b.seq, b.qty, l.id, l.doc, l.no, l.item, l.price, round(b.qty * l.price, 2) net
  from batch_line b, lateral (select * from line where id = b.line offset 0) l
  where b.batch = 1 and b.seq > $1 and b.seq <= $2),
heads as (select doc, sum(net) total, row_number() over (order by doc) n from work group by doc),
numbers as (update series set last = last + (select count(*) from heads) where kind = 'invoice'
  returning last - (select count(*) from heads) base),
docs as (insert into doc(kind, number, account, source, total)
  select 'invoice', 'INV-' || base + n, (select account from doc where id = h.doc), h.doc, total
  from heads h, numbers returning id, source),
lines as (insert into line(doc, no, item, qty, price, net, tax, source)
  select d.id, w.no, w.item, w.qty, w.price, w.net, round(w.net * 0.2, 2), w.id
  from work w join docs d on d.source = w.doc),
pools as (update pool p set pending = pending - w.qty, held = held - w.qty from work w
  where p.line = w.id and p.line = any(array(select id from work))),
stocks as (update stock s set qty = s.qty - w.qty
  from (select item, sum(qty) qty from work group by item) w
  where s.item = w.item and s.item = any(array(select item from work))),
done as (update batch_line b set status = 'succeeded', result = d.id
  from work w join docs d on d.source = w.doc
  where b.batch = 1 and b.seq = w.seq and b.seq > $1 and b.seq <= $2)
update batch set succeeded = succeeded + (select count(*) from work) where id = 1
"""


async def lines_per_second(database_url: str, lines: int, chunk_size: int) -> float:
    """From reserving to the last commit, in a schema of its own."""
    db = await asyncpg.connect(database_url, server_settings={"search_path": "floor", "jit": "off"})
    try:
        await db.execute(_TABLES.format(orders=lines // LINES_PER_ORDER, lines=LINES_PER_ORDER))
        started = time.perf_counter()
        await db.execute(_RESERVE)
        seconds = time.perf_counter() - started
        await db.execute("analyze batch_line")
        started = time.perf_counter()
        for first in range(0, lines, chunk_size):
            await db.execute(_CHUNK, first, first + chunk_size)
        seconds += time.perf_counter() - started
        assert await db.fetchval("select count(*) from line where source is not null") == lines
        return lines / seconds
    finally:
        await db.execute("drop schema if exists floor cascade")
        await db.close()
