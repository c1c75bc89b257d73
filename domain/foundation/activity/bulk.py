"""Recording a change to many things: one entry for each place, and one in each document's own history."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from db.core.database import Transaction
from db.model.activity import Action, Entry, Topic
from db.model.documents import Document
from domain.foundation.activity import topics
from domain.foundation.activity.recording import Doer
from domain.foundation.activity.wording import NAMES_LISTED, kind_name, several


@dataclass(slots=True)
class _Group:
    count: int = 0
    names: list[str] = field(default_factory=list)
    first: Entry | None = None  # it waits, since it is listed itself if it stays the only one


class Log:
    """A `phrase` is a sentence without its end, with {} where the things are named: "Put {} on hold"."""

    def __init__(self, tx: Transaction, by: Doer, reason: str | None, means: str) -> None:
        self._tx, self._by, self._reason, self._means = tx, (by.tenant_id, by.user_id), reason, means
        self._groups: defaultdict[tuple[Action, str, Topic, str], _Group] = defaultdict(_Group)

    def document(self, action: Action, phrase: str, document: Document, detail: str = "") -> None:
        # Its own row tells that it was created.
        own_id = None if action is Action.DOCUMENT_CREATED else document.id
        topic, noun = topics.of_document(document), kind_name(document.kind)
        self.thing(action, phrase, topic, noun, document.number, detail, own_id)

    def thing(
        self,
        action: Action,
        phrase: str,
        topic: Topic,
        noun: str,
        name: str,
        detail: str = "",
        document_id: int | None = None,
        code: str | None = None,
    ) -> None:
        """`code` tells it from the others of the topic, where its `name` says more than that."""
        group = self._groups[action, phrase, topic, noun]
        group.count += 1
        if group.count <= NAMES_LISTED:
            group.names.append(name)
        if group.count == 1 or document_id:
            own_topic = topic.about(code or name) if topic.subject else topic
            entry = self._entry(action, own_topic, phrase, f"{noun} {name}", detail)
            entry.document_id, entry.is_listed = document_id, False
            if group.count == 1:
                group.first = entry
            else:
                self._tx.record([entry])

    def close(self) -> None:
        entries = []
        for (action, phrase, topic, noun), group in self._groups.items():
            assert group.first
            group.first.is_listed = group.count == 1
            if group.first.is_listed or group.first.document_id:
                entries.append(group.first)
            if group.count > 1:
                names = several(group.names, group.count)
                entries.append(self._entry(action, topic, phrase, f"{group.count:,} {noun}s", names))
        self._tx.record(entries)

    def _entry(self, action: Action, topic: Topic, phrase: str, things: str, detail: str) -> Entry:
        summary = f"{phrase.replace('{}', things, 1)}{self._means}{detail and ': '}{detail}"
        return Entry(*self._by, action, f"{summary.removesuffix('.')}.", topic, self._reason)


@contextmanager
def logged(tx: Transaction, by: Doer, *, reason: str | None = None, means: str = "") -> Iterator[Log]:
    """`means` follows each phrase, as " by import" does."""
    log = Log(tx, by, reason, means)
    yield log
    log.close()
