"""What happened under version 0.2.0."""

from billing import bill_and_close, move_in
from importing import import_and_delete, pad_codes
from sending import leave_work_open, send_and_post
from taxing import USER, bill_and_begin

from db.invariants import audit
from tests.mail.inbox import SENDER
from tests.webhooks.receiver import QUICK

__all__ = ["SETTINGS", "audit", "tell"]

# No worker uses this address. It only lets the API take requests to send.
SETTINGS = QUICK | {"smtp_url": "smtp://127.0.0.1:1", "smtp_sender": SENDER}


async def tell(recorder):
    api = await recorder.tenant("main", "Europe/London")
    await bill_and_close(recorder, api)
    recorder.facts["earlyCursor"] = (await api.call("documentChanges", "cursor", first=3)).cursor
    await import_and_delete(recorder, api)
    await pad_codes(recorder, await recorder.tenant("padded", "UTC"))
    await move_in(recorder, await recorder.tenant("moving", "UTC"))
    await send_and_post(recorder, api)
    await bill_and_begin(recorder, await recorder.tenant(USER, "Europe/Berlin"))
    await leave_work_open(recorder, api)
    recorder.facts["lastCursor"] = (await api.call("documentChanges", "cursor", first=1000)).cursor
