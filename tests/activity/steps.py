"""Reading the activity log."""

ENTRY = "id at user { name } action summary reason company branch"


async def entries(client, first=200, **wanted):
    return (await client.call("activity", f"nodes {{ {ENTRY} }}", filter=wanted, first=first)).nodes


async def summaries(client, first=200, **wanted):
    return [entry.summary for entry in await entries(client, first, **wanted)]


async def newest(client):
    (summary,) = await summaries(client, first=1)
    return summary


async def story(client, **wanted):
    """Oldest first, as (user, summary, reason)."""
    found = reversed(await entries(client, **wanted))
    return [(entry.user and entry.user.name, entry.summary, entry.reason) for entry in found]
