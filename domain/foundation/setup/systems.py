"""The names of the systems that are posted to. Under a second spelling, all would be posted again."""

from collections import defaultdict
from collections.abc import Iterable

from db.core.session import Session
from db.model.access import Reach
from db.postings import postings
from db.postings.postings import SystemPlace
from domain.basics.spellings import check_spelling


class SystemSpellings:
    """Of the places that one caller sees."""

    def __init__(self, places: Iterable[SystemPlace]) -> None:
        self._all: set[str] = set()
        self._by_branch: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for place in places:
            self.add(place)

    def add(self, place: SystemPlace) -> None:
        self._all.add(place.system)
        self._by_branch[place.company, place.branch].add(place.system)

    def check(self, place: SystemPlace) -> None:
        """Branches that do not see each other may spell it differently, and each keeps its own way."""
        check_spelling("system", place.system, self._by_branch[place.company, place.branch], "system")
        check_spelling("system", place.system, self._all, "system")


async def known_systems(session: Session, reach: Reach) -> set[str]:
    """Those in which the caller sees a posting. No message may name another."""
    return {place.system for place in await session.all(postings.visible_places(reach))}
