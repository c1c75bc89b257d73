"""A walk through confirming, dropping and restoring."""

from tests.e2e.console.data import AWKWARD
from tests.e2e.console.depot.steps import box, delivered


async def depot_tour(console, site, api):
    note = await delivered(api)
    site.start_worker()
    await console.sign_in(api, f"documents/{note.id}")
    await console.press("Confirm delivery")
    await console.field("Reference").fill(AWKWARD[:40])
    await box(console, "TEA").fill("7")
    await console.shows("What became of the rest?")
    yield "confirm"
    await console.answer("Confirm")
    await console.shows("The customer has not signed")
    yield "unsigned-rest"
    await console.press("Drop lines")
    await box(console, "TEA").fill("3")
    await console.dialog.get_by_label("Refused").check()
    await console.field("Reason").fill("Wet")
    yield "drop"
    await console.answer("Drop")
    await console.press("Restore lines")
    await console.shows("To restore")
    yield "restore"
