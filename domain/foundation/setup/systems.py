"""The names of the systems that are posted to. Under a second spelling, all would be posted again."""

from db.core.session import Session
from db.model.access import Reach
from db.postings import postings


async def known_systems(session: Session, reach: Reach) -> set[str]:
    """Those in which the caller sees a posting. No message may name another."""
    return {place.system for place in await session.all(postings.visible_places(reach))}
