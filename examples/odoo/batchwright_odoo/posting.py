"""Posting our invoices and credit notes in Odoo, each exactly once.

The client remembers nothing. Every step can be repeated, and what is recorded is what Odoo shows at the end.
"""

import logging
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import groupby
from operator import itemgetter

from batchwright_odoo import moves
from batchwright_odoo.batchwright import PAGE, Batchwright, posting_of
from batchwright_odoo.common import Record, Unfit, groups
from batchwright_odoo.odoo import Odoo
from batchwright_odoo.orders import read_orders

_MOVE = "name state posted_before amount_untaxed amount_tax amount_total"
_TRIES_ALONE = 2  # an import reports a clash with a clerk's transaction like any other fault

log = logging.getLogger(__name__)


def post_documents(ours: Batchwright, odoo: Odoo, journal: str, *, retry: bool) -> set[int]:
    """Returns the orders of those that failed."""
    due = [each for each in ours.unposted() if retry or not posting_of(each).get("error")]
    journal_id, disputed, posted = odoo.own_journal(journal), set(), 0
    for kind, run in groupby(due, itemgetter("kind")):
        for group in groups(list(run), PAGE):
            # From here on nobody can void them. One that was voided just now is rejected.
            answer = ours.record({each["id"]: {"inProgress": True} for each in group})
            lost = {notice["documentId"] for notice in (*answer["rejected"], *answer["ignored"])}
            documents = ours.whole(kind, [each["number"] for each in group if each["id"] not in lost])
            news = _Attempt(odoo, journal_id, documents).run()
            for rejected in ours.record(news)["rejected"]:
                log.error("%s", rejected["message"])
            for document in documents:
                if error := news[document["id"]].get("error"):
                    log.warning("%s is not posted. %s", document["number"], error)
                    disputed.update(moves.order_ids(document))
                else:
                    posted += 1
    log.info("Posted %d of %d documents.", posted, len(due))
    return disputed


class _Attempt:
    """For some documents of one kind."""

    def __init__(self, odoo: Odoo, journal_id: int, documents: Sequence[Record]) -> None:
        self._odoo, self._journal_id = odoo, journal_id
        self._documents = {document["number"]: document for document in documents}
        self._order_ids = [each for document in documents for each in moves.order_ids(document)]
        self._errors: dict[str, str] = {}  # by number

    def run(self) -> dict[str, Record]:
        """The news for Batchwright, by document id."""
        self._make_drafts()
        for number, move in self._moves("draft").items():
            self._noting_errors(number, self._match_amounts, self._documents[number], move)
        self._cancel_faulty()
        self._find_over_invoiced()
        self._cancel_faulty()
        drafts = self._moves("draft")
        # Given several credit notes at once, Odoo may set them against the wrong invoices.
        for group in groups(list(drafts), 1 if any(map(moves.is_credit, self._documents.values())) else PAGE):
            self._all_or_each(group, lambda numbers: self._do("action_post", [drafts[n] for n in numbers]))
        self._cancel_faulty()
        posted = self._moves("posted")
        return {each["id"]: self._news(each, posted.get(number)) for number, each in self._documents.items()}

    def _make_drafts(self) -> None:
        # A cancelled draft keeps its key, so that a late replay cannot make it again. Only a new try may.
        self._do("unlink", [move for move in self._moves("cancel").values() if not move["posted_before"]])
        orders = read_orders(self._odoo, self._order_ids)
        for number, document in self._documents.items():
            self._noting_errors(number, moves.check_postable, document, orders, self._odoo.quantity_decimals)

        def create(numbers: Sequence[str]) -> None:
            each = (moves.rows(self._odoo, self._journal_id, self._documents[n], orders) for n in numbers)
            self._odoo.create_once("account.move", [row for rows in each for row in rows])

        self._all_or_each([number for number in self._documents if number not in self._errors], create)

    def _match_amounts(self, document: Record, move: Record) -> None:
        """Odoo may round tax otherwise. That much is corrected, as a clerk would in the totals' box."""
        net, tax, total = (Decimal(document[name]) for name in ("netAmount", "taxAmount", "totalAmount"))
        rounding = len(document["lines"]) * Decimal(1).scaleb(int(total.as_tuple().exponent))
        missing = round(tax - move["amount_tax"], 6)
        if round(move["amount_untaxed"], 6) == net and move["amount_tax"] and 0 < abs(missing) <= rounding:
            totals = self._odoo.call("account.move", "read", ids=[move["id"]], fields=["tax_totals"])
            tax_totals = totals[0]["tax_totals"]
            taxes = tax_totals["subtotals"][0]["tax_groups"]
            max(taxes, key=itemgetter("tax_amount_currency"))["tax_amount_currency"] += missing
            self._odoo.call("account.move", "write", ids=[move["id"]], vals={"tax_totals": tax_totals})
            move = self._moves("draft")[document["number"]]
        if round(move["amount_total"], 6) != total or abs(move["amount_tax"] - tax) > rounding:
            raise Unfit(_differs(document, move))

    def _find_over_invoiced(self) -> None:
        """Odoo lets a line be invoiced twice. Its count includes drafts, so this sees a quicker clerk."""
        orders, drafts = read_orders(self._odoo, self._order_ids), self._moves("draft")
        room = {n: line["qty_to_invoice"] for order in orders.values() for n, line in order["lines"].items()}
        for number, document in reversed(self._documents.items()):
            if number not in drafts or moves.is_credit(document):
                continue
            lines = [(moves.origin(document, line)[1], line) for line in document["lines"]]
            if over := [line["item"] for line_id, line in lines if round(room.get(line_id, -1), 6) < 0]:
                self._errors[number] = f"Odoo has less of {over[0]} left to invoice. Void or credit this."
                for line_id, line in lines:
                    room[line_id] = room.get(line_id, 0) + Decimal(line["quantity"])

    def _news(self, document: Record, posted: Record | None) -> Record:
        if posted is None:
            error = self._errors.get(document["number"], "It has been cancelled or moved in Odoo.")
            return {"error": error[:1_000]}
        if round(posted["amount_total"], 6) != Decimal(document["totalAmount"]):
            return {"error": f"Odoo has posted another entry of this number. {_differs(document, posted)}"}
        return {"externalId": str(posted["id"])}

    def _moves(self, state: str) -> dict[str, Record]:
        own = (
            ("journal_id", "=", self._journal_id),
            ("name", "in", list(self._documents)),
            ("state", "=", state),
        )
        return {move["name"]: move for move in self._odoo.find("account.move", _MOVE, *own).values()}

    def _cancel_faulty(self) -> None:
        if self._errors:
            self._do(
                "button_cancel", [m for number, m in self._moves("draft").items() if number in self._errors]
            )

    def _do(self, method: str, chosen: Sequence[Record]) -> None:
        if chosen:
            self._odoo.call("account.move", method, ids=[move["id"] for move in chosen])

    def _all_or_each(self, numbers: Sequence[str], step: Callable[[Sequence[str]], None]) -> None:
        """One faulty document fails a whole call, so then each gets calls of its own."""
        try:
            if numbers:
                step(numbers)
        except Unfit:
            for number in numbers:
                if any(self._noting_errors(number, step, [number]) for _ in range(_TRIES_ALONE)):
                    self._errors.pop(number, None)

    def _noting_errors(self, number: str, step: Callable[..., None], *arguments: object) -> bool:
        try:
            step(*arguments)
        except Unfit as why:
            self._errors[number] = str(why)
            return False
        return True


def _differs(document: Record, move: Record) -> str:
    return (
        f"Odoo comes to {move['amount_total']} with {move['amount_tax']} tax, "
        f"and this to {document['totalAmount']} with {document['taxAmount']}."
    )
