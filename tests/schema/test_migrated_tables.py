"""The migrations make exactly the tables that db/tables declares."""

from db.migrate import alembic_connection, is_current, migrate
from db.tables import metadata
from tests.support.databases import empty_database, fetch

CATALOG = """
    with ours as (select * from pg_class
        where relnamespace = 'public'::regnamespace and relname not like 'alembic_version%')
    select format('relation %s %s %s %s', relname, relkind, relpersistence, reloptions) from ours
    union all
    select format('column %s.%s %s collate %s, not null %s, identity %s, storage %s, default %s',
        relname, attname, format_type(atttypid, atttypmod), attcollation::regcollation, attnotnull,
        attidentity, attstorage, pg_get_expr(adbin, adrelid))
    from ours join pg_attribute on attrelid = ours.oid and attnum > 0 and not attisdropped
    left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
    union all
    select format('constraint %s.%s %s', relname, conname, pg_get_constraintdef(c.oid))
    from ours join pg_constraint c on conrelid = ours.oid
    union all
    select pg_get_indexdef(oid) from ours where relkind = 'i'
    union all
    select format('sequence %s %s %s %s', relname, seqtypid::regtype, seqincrement, seqcache)
    from ours join pg_sequence on seqrelid = ours.oid
    union all
    select pg_get_triggerdef(t.oid) from ours join pg_trigger t on tgrelid = ours.oid and not tgisinternal"""


async def test_the_migrations_make_exactly_the_declared_tables(urls):
    async with empty_database(urls, "declared") as url:
        assert await fetch(url, CATALOG) == set()
        async with alembic_connection(url) as connection:
            await connection.run_sync(metadata.create_all)
        declared = await fetch(url, CATALOG)
    migrated = await fetch(urls.database_url, CATALOG)

    assert "relation stock r p {fillfactor=50}" in declared
    assert {"only declared": declared - migrated, "only migrated": migrated - declared} == {
        "only declared": set(),
        "only migrated": set(),
    }


async def test_migrating_again_changes_nothing(site, api):
    before = await fetch(site.urls.database_url, CATALOG)
    await migrate(site.urls.database_url)
    assert await is_current(site.db)
    assert await fetch(site.urls.database_url, CATALOG) == before
    assert (await api.call("tenant", "name")).name == "main"
