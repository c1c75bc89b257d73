"""What happened under version 0.1.0."""

from db.audit import audit
from history import make_history
from open_work import leave_work_open

from tests.webhooks.receiver import QUICK as SETTINGS

__all__ = ["SETTINGS", "audit", "tell"]


async def tell(recorder):
    await make_history(recorder)
    await leave_work_open(recorder)
