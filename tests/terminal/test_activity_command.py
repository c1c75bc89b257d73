"""Voiding with a reason, and reading the activity log, as real processes."""

import json

from tests.support.builders import orders


async def test_a_voids_reason_is_listed_with_who_gave_it(site, api, terminal):
    batch = await api.convert(await api.stocked(*orders(2)))
    anna = await site.user(api, name="anna")
    await terminal.run("void", "INV-000001", "--reason", "Wrong\x1b[2J date", api_key=anna.key)
    site.start_worker()
    await terminal.run("void", "--batch", batch.number, "--reason", "Too early")

    voided, reason, made = (await terminal.run("activity", "INV-000001")).stdout.splitlines()
    assert voided.endswith("  anna  [ACME NORTH] Voided invoice INV-000001.")
    assert reason == "  Reason: Wrong\\x1b[2J date"
    assert made.endswith("  admin  [ACME NORTH] Made invoice INV-000001 from SO-1 in batch CVB-000001.")

    narrowed = ("--batch", batch.number, "--user", "admin", "--limit", 2, "--json")
    listed = json.loads((await terminal.run("activity", *narrowed)).stdout)
    assert ([entry["reason"] for entry in listed["activity"]], listed["hasMore"]) == (
        [None, "Too early"],
        True,
    )
    assert "COMPLETED and voided" in (await terminal.run("batches")).stdout
