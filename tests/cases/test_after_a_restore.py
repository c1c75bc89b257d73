"""What a client holds from before the database was restored from a backup."""

from tests.support.builders import order


async def test_a_cursor_from_a_time_that_a_restore_lost_is_refused(api, site):
    async def read(after):
        return await api.raw(
            "query($after: String) { documentChanges(after: $after) { cursor } }", after=after
        )

    await api.save(order("KEPT"))
    kept = (await read(None)).data.documentChanges.cursor
    await api.save(order("LOST"))
    lost = (await read(kept)).data.documentChanges.cursor
    await site.sql("with e as (delete from events where position > 1) update event_heads set position = 1")
    for number in ("NEW-1", "NEW-2"):
        await api.save(order(number))

    assert "from the start" in (await read(lost)).errors[0].message
    assert "errors" not in await read(kept)
