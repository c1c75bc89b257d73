"""The calls to Batchwright, for one company."""

from collections.abc import Iterator, Sequence
from typing import Any

from batchwright_odoo.common import Record, Server, Trouble

SYSTEM = "odoo"
CONVERSION = "sales.order-to-invoice"
PAGE = 25

_MORE = "pageInfo { hasNextPage endCursor }"
_NOTICE = "{ message documentId }"
_ORIGIN = "number document { attributes postings { system externalId } }"
_LINES = f"""{_MORE} nodes {{ item description quantity unitPrice discountPercent amount
    sourceLine {{ {_ORIGIN} sourceLine {{ {_ORIGIN} }} }} }}"""

OPEN_ORDERS = f"""query ($conversion: String!, $company: String!, $after: String) {{
    sourceDocuments(conversion: $conversion, filter: {{company: $company}}, first: 1000, after: $after) {{
        {_MORE} nodes {{ id company attributes }} }} }}"""
HELD_ORDERS = f"""query ($conversion: String!, $after: String) {{
    heldQuantities(conversion: $conversion, first: 1000, after: $after) {{
        {_MORE} nodes {{ line {{ document {{ id company attributes }} }} }} }} }}"""
SAVE = f"""mutation ($documents: [DocumentInput!]!) {{
    saveDocuments(documents: $documents, skipInvalid: true) {{
        documents {{ id status }} rejected {{ message path }} ignored {_NOTICE} errors {_NOTICE} }} }}"""
HOLD = f"mutation ($ids: [ID!]!) {{ holdDocuments(documentIds: $ids) {{ errors {_NOTICE} }} }}"
CANCEL = f"""mutation ($ids: [ID!]!) {{
    cancelDocuments(documentIds: $ids) {{ documents {{ id number }} notes {_NOTICE} errors {_NOTICE} }} }}"""
REOPEN = f"mutation ($ids: [ID!]!) {{ reopenDocuments(documentIds: $ids) {{ errors {_NOTICE} }} }}"
HISTORY = f"""query ($id: ID!, $after: String) {{
    activity(filter: {{documentId: $id}}, first: 100, after: $after) {{
        {_MORE} nodes {{ action user {{ id }} }} }} }}"""
VIEWER = "query { viewer { user { id } } }"
UNPOSTED = f"""query ($kind: String!, $filter: DocumentFilter!, $after: String) {{
    documents(kind: $kind, filter: $filter, first: 1000, after: $after) {{
        {_MORE} nodes {{ id kind number postings {{ system error }} }} }} }}"""
WHOLE = f"""query ($kind: String!, $filter: DocumentFilter!) {{
    documents(kind: $kind, filter: $filter, first: {PAGE}) {{ nodes {{
        id kind company number date dueDate currency buyerReference rebills netAmount taxAmount totalAmount
        lines(first: 1000) {{ {_LINES} }} }} }} }}"""
MORE_LINES = f"""query ($id: ID!, $after: String) {{
    document(id: $id) {{ lines(first: 1000, after: $after) {{ {_LINES} }} }} }}"""
RECORD = f"""mutation ($postings: [PostingInput!]!) {{
    recordPostings(postings: $postings, skipInvalid: true) {{
        rejected {_NOTICE} ignored {_NOTICE} errors {_NOTICE} }} }}"""


class Batchwright:
    def __init__(self, url: str, key: str, company: str) -> None:
        self._server = Server("Batchwright", url, {"Authorization": f"Bearer {key}"}, "errors")
        self.company = company

    def ask(self, operation: str, **variables: Any) -> Record:
        """The value of the operation's one field."""
        _, answer = self._server.post("/graphql", {"query": operation, "variables": variables})
        value: Record = answer if "errors" in answer else next(iter(answer["data"].values()))
        if value.get("errors"):
            raise Trouble(f"Batchwright says: {value['errors'][0]['message']}")
        return value

    def open_orders(self) -> dict[int, str]:
        """The ids of the orders that could still be invoiced, by their ids in Odoo."""
        orders = [
            *self._all(OPEN_ORDERS, conversion=CONVERSION, company=self.company),
            *(held["line"]["document"] for held in self._all(HELD_ORDERS, conversion=CONVERSION)),
        ]
        own = (order for order in orders if order["company"] == self.company)
        return {odoo_id: order["id"] for order in own if (odoo_id := odoo_order_id(order))}

    def unposted(self) -> list[Record]:
        """In the order of their making, so that a credit note follows its invoice and precedes a rebill."""
        wanted = {"company": self.company, "notPostedTo": SYSTEM}
        found = [
            each
            for kind in ("Invoice", "CreditNote")
            for each in self._all(UNPOSTED, kind=kind, filter=wanted)
        ]
        return sorted(found, key=lambda document: int(document["id"]))

    def whole(self, kind: str, numbers: Sequence[str]) -> list[Record]:
        """Up to a page of documents, each with a plain list of its lines."""
        found = self.ask(WHOLE, kind=kind, filter={"company": self.company, "numbers": numbers})["nodes"]
        for document in found:
            page = document["lines"]
            document["lines"] = page["nodes"]
            while page["pageInfo"]["hasNextPage"]:
                page = self.ask(MORE_LINES, id=document["id"], after=page["pageInfo"]["endCursor"])["lines"]
                document["lines"] += page["nodes"]
        return sorted(found, key=lambda document: int(document["id"]))

    def record(self, news: dict[str, Record]) -> Record:
        """`news` is by the document's id."""
        postings = [{"documentId": key, "system": SYSTEM, **each} for key, each in news.items()]
        return self.ask(RECORD, postings=postings)

    def hold(self, ids: Sequence[str]) -> None:
        self.ask(HOLD, ids=ids)

    def cancel(self, ids: Sequence[str]) -> list[str]:
        """Returns a warning for each order whose invoices still stand."""
        answer = self.ask(CANCEL, ids=ids)
        numbers = {order["id"]: order["number"] for order in answer["documents"]}
        return [f"{numbers[note['documentId']]}: {note['message']}" for note in answer["notes"]]

    def reopen_own(self, cancelled: Sequence[str]) -> list[str]:
        """Reopens and returns those that this client has cancelled. What a clerk has cancelled stays so."""
        if not cancelled:
            return []
        me = self.ask(VIEWER)["user"]
        own = [each for each in cancelled if self._cancelled_by(each) == me]
        self.ask(REOPEN, ids=own)
        return own

    def _cancelled_by(self, document_id: str) -> Record | None:
        newest_first = self._all(HISTORY, id=document_id)
        return next((each["user"] for each in newest_first if each["action"] == "DOCUMENT_CANCELLED"), None)

    def _all(self, operation: str, **variables: Any) -> Iterator[Record]:
        after = None
        while True:
            page = self.ask(operation, **variables, after=after)
            yield from page["nodes"]
            if not page["pageInfo"]["hasNextPage"]:
                return
            after = page["pageInfo"]["endCursor"]


def odoo_order_id(document: Record) -> int | None:
    value = document["attributes"].get("odooOrderId")
    return value if isinstance(value, int) else None


def posting_of(document: Record) -> Record:
    return next((each for each in document["postings"] if each["system"] == SYSTEM), {})
