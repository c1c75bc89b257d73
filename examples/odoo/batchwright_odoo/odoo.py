"""Odoo 19's JSON-2 API. Each call is one transaction there."""

import datetime as dt
from collections.abc import Sequence
from functools import cached_property
from http import HTTPStatus
from typing import Any
from zoneinfo import ZoneInfo

from batchwright_odoo.common import Record, Server, Trouble, Unfit


class Odoo:
    """Works in the default company and the time zone of the key's user."""

    def __init__(self, url: str, database: str, key: str) -> None:
        headers = {"Authorization": f"Bearer {key}", "X-Odoo-Database": database}
        self._server = Server("Odoo", url, headers, "message")

    def call(self, model: str, method: str, **arguments: Any) -> Any:
        """Raises Unfit if one of Odoo's business rules says no."""
        status, answer = self._server.post(f"/json/2/{model}/{method}", arguments)
        if status == HTTPStatus.UNPROCESSABLE_ENTITY:
            raise Unfit(f"Odoo says: {answer['message']}")
        if status != HTTPStatus.OK:
            raise Trouble(f"Odoo answered HTTP {status}: {answer['message']}")
        return answer

    def find(self, model: str, fields: str, *domain: tuple[str, str, Any]) -> dict[int, Record]:
        """By id, archived ones too. A link is an id, and False is Odoo's null."""
        context = {"active_test": False}
        found = self.call(
            model, "search_read", domain=domain, fields=fields.split(), load="", order="id", context=context
        )
        return {record["id"]: record for record in found}

    def read(self, model: str, fields: str, ids: Sequence[int]) -> dict[int, Record]:
        """Leaves out those that have been deleted."""
        return self.find(model, fields, ("id", "in", list(set(ids))))

    def create_once(self, model: str, rows: Sequence[Record]) -> None:
        """Makes the records whose external `id` is new, all or none, and leaves the others as they are.

        Searching and then creating would make duplicates, since a call that timed out may still commit.
        """
        columns = list(dict.fromkeys(column for row in rows for column in row))
        data = [[str(row.get(column) or "") for column in columns] for row in rows]
        context = {"mode": "update", "noupdate": True}  # without this, a replay adds the lines again
        answer = self.call(model, "load", fields=columns, data=data, context=context)
        if not answer["ids"]:
            raise Unfit(f"Odoo says: {answer['messages'][0]['message']}")

    @cached_property
    def _user(self) -> Record:
        user_id = self.call("res.users", "context_get")["uid"]
        return self.read("res.users", "company_id tz", [user_id])[user_id]

    @property
    def company_id(self) -> int:
        return int(self._user["company_id"])

    def day_of(self, moment: str) -> str:
        """Odoo gives times in UTC, where an evening's order may be tomorrow's, and too new to invoice."""
        zone = ZoneInfo(self._user["tz"]) if self._user["tz"] else dt.UTC
        return str(dt.datetime.fromisoformat(f"{moment}Z").astimezone(zone).date())

    @cached_property
    def quantity_decimals(self) -> int:
        fields = self.call("account.move.line", "fields_get", allfields=["quantity"], attributes=["digits"])
        return int(fields["quantity"]["digits"][1])

    def own_journal(self, code: str) -> int:
        """In a shared journal, Odoo would go on from our last number and take the next one."""
        own = ("code", "=", code), ("company_id", "=", self.company_id)
        for journal in self.find("account.journal", "type", *own).values():
            if journal["type"] != "sale":
                raise Trouble(f"Odoo's journal {code} is not for sales. Choose another --journal.")
            return int(journal["id"])
        values = {"name": "Batchwright", "code": code, "type": "sale", "sequence": 1_000}
        return int(self.call("account.journal", "create", vals_list=[values])[0])
