"""Writing entries."""

import base64
from collections.abc import Sequence
from operator import attrgetter

import orjson

from db.model.activity import Entry, Topic

_OWN = ("tenant_id", "user_id", "action", "summary", "reason", "document_id", "is_listed")
_COLUMNS = (*_OWN, *Topic._fields)
_NAMES = ", ".join(_COLUMNS)
_own_values = attrgetter(*_OWN)


def insert(entries: Sequence[Entry]) -> str:
    """SQL without parameters, so that it can travel with a COMMIT. In base64, no text can end its quotes."""
    rows = [dict(zip(_COLUMNS, _own_values(entry) + entry.topic, strict=True)) for entry in entries]
    encoded = base64.b64encode(orjson.dumps(rows)).decode()
    return f"""insert into activity ({_NAMES}) select {_NAMES} from json_populate_recordset(
        null::activity, convert_from(decode('{encoded}', 'base64'), 'utf8')::json);"""
