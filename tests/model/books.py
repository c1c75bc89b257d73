"""A small model of quantities, stock and money. It shares no code with the product, and stores no total."""

from collections import Counter
from dataclasses import replace

from tests.model import crediting, dropping, money
from tests.model.documents import CREDIT, INVOICE, NOTE, PREFIXES, RETURN


class Books:
    def __init__(self):
        self.documents, self.batches = [], []  # each in the order of making
        self.stock = Counter()  # by (branch, item)
        self.addresses = {}  # of the accounts that are stored
        self.drops = []
        self.confirmations = {}  # the latest for each (source, conversion, reference)
        self.to_send, self.sent, self.mailed = set(), set(), set()  # the last with their addresses

    def of_kind(self, kind):
        return [document for document in self.documents if document.kind == kind]

    @property
    def standing(self):
        return [document for document in self.documents if document.status != "VOID"]

    def add(self, made):
        made.number = f"{PREFIXES[made.kind]}-{len(self.of_kind(made.kind)) + 1:06}"
        self.documents.append(made)
        self.stock.update(made.stock_moves)

    def parts(self, line):
        made = (each for document in self.standing for each in document.lines)
        return [each for each in made if each.source is line or each.credited is line]

    def credits(self, invoice):
        return [each for each in self.standing if each.kind == CREDIT and each.original is invoice]

    def invoice_lines(self, document):
        """Its lines on standing invoices, along any chain."""
        if document.kind == INVOICE:
            return document.lines if document.status != "VOID" else []
        parts = [part for line in document.lines for part in self.parts(line)]
        later = [each for part in parts if part.document.kind != INVOICE for each in self.parts(part)]
        return [each for each in parts + later if each.document.kind == INVOICE]

    def waits(self, record):
        """A return does, while nothing of the order that it names is invoiced, or all is rebilled."""
        if record.kind != RETURN or record.original.kind == INVOICE or record.original not in self.documents:
            return False
        return all(
            line.quantity == sum(c.quantity for c in self.parts(line) if c.document.made_by.rebills)
            for line in self.invoice_lines(record.original)
        )

    def targets(self, source):
        return list(dict.fromkeys(part.document for line in source.lines for part in self.parts(line)))

    def rebilled(self, line):
        """The lines of credit notes that have made some of it pending again."""
        return [c for part in self.parts(line) for c in self.parts(part) if c.document.made_by.rebills]

    def given_back(self, line):
        return self.rebilled(line) + [part.sent_back for part in self.parts(line) if part.sent_back]

    def instalment(self, line, quantity):
        parts = self.parts(line) + [line.sent_back] * bool(line.sent_back)
        return money.instalment(line, quantity, parts, self.given_back(line))

    def converted(self, line):
        return sum(x.quantity for x in self.parts(line)) - sum(x.quantity for x in self.given_back(line))

    def dropped(self, line):
        return sum(drop.quantity for drop in self.drops if drop.line is line)

    def pending(self, line):
        return line.quantity - self.converted(line) - line.elsewhere - self.dropped(line)

    def held(self, line):
        return sum(c.reserved for batch in self.batches for c in batch.having("PENDING") if c.line is line)

    def available(self, line):
        return max(self.pending(line) - self.held(line), 0)

    def is_converted(self, lines):
        has_come_back = any(part.sent_back for line in lines for part in self.parts(line))
        return has_come_back or any(self.converted(line) or line.elsewhere for line in lines)

    def is_committed(self, lines):
        return self.is_converted(lines) or any(map(self.held, lines))

    def is_unsigned(self, record):
        """A delivery note of which a confirmation has left something."""
        return record.kind == NOTE and any(x.record is record and x.rest for x in self.confirmations.values())

    def exists(self, line):
        return line is not None and line.document in self.documents and line in line.document.lines

    def put_in_order(self, batch):
        """Oldest record first, except that a group follows its oldest. Deleted records go last."""
        oldest_first = sorted(self.documents, key=lambda document: document.date)
        claimed = {claim.record for claim in batch.claims}
        records = [record for record in oldest_first if record in claimed]
        groups = [batch.group_of(record) for record in records]
        records.sort(key=lambda record: groups.index(batch.group_of(record)))
        places = {record: place for place, record in enumerate(records)}
        batch.claims.sort(key=lambda claim: (places.get(claim.record, len(places)), claim.line_number))
        batch.regroups = False

    def retry(self, batch):
        def room(claim):
            line = claim.line
            is_unchanged = self.exists(line) and (line.item, claim.record.branch) == (
                claim.item,
                batch.branch,
            )
            return is_unchanged and self.available(line)

        failed = batch.having("FAILED")
        if batch.confirmations:  # each is retried whole, unless it has been sent again
            own = {x.record for x in batch.confirmations.values() if x in self.confirmations.values()}
            own -= {claim.record for claim in failed if room(claim) < claim.first_asked}
            failed = [claim for claim in failed if claim.record in own]
        for claim in filter(room, failed):
            claim.reserved, claim.status = min(claim.first_asked, room(claim)), "PENDING"
        batch.state, batch.regroups = "OPEN", batch.submission.consolidates
        batch.finish_if_done()

    def rest_of(self, made):
        return [drop for drop in self.drops if drop.target is made]

    def why_not_void(self, made):
        """The code of the refusal, or None."""
        if made.status == "VOID":
            return None
        if made in self.sent or self.is_committed(made.lines) or self.credits(made):
            return "DOCUMENT_LOCKED"
        if any(map(self.dropped, made.lines)):
            return "DOCUMENT_LOCKED"
        if refusal := dropping.why_not_restore(self, self.rest_of(made)):
            return refusal
        if any(self.stock[place] < added for place, added in made.stock_moves.items()):
            return "NO_STOCK"
        if made.kind == CREDIT and crediting.has_made_room_for_others(self, made):
            return "DOCUMENT_LOCKED"
        is_free = not made.made_by.rebills or all(map(self._is_as_given_back, made.lines))
        return None if is_free else "DOCUMENT_LOCKED"

    def _is_as_given_back(self, credited):
        line, credit = credited.source.source, credited.document
        if not self.exists(line) or line.document.status == "VOID" or self.held(line):
            return False
        later = self.documents[self.documents.index(credit) :]
        is_same = all(
            getattr(line.document, n) == getattr(credit, n)
            for n in ("branch", "account", "currency", "buyer")
        )
        affected = line.document.lines if credit.deducted or any(credit.allowed.values()) else [line]
        is_billed_again = any(part.document in later for each in affected for part in self.parts(each))
        is_there = line.item == credited.item and self.pending(line) >= credited.quantity
        return is_same and is_there and not is_billed_again

    def rebill(self, credit):
        self.stock.subtract(credit.stock_moves)
        credit.made_by = replace(credit.made_by, rebills=True)
        self.stock.update(credit.stock_moves)

    def void(self, made, *, holds_sources):
        if made.status != "VOID":
            self.stock.subtract(made.stock_moves)
            for source in {line.source.document for line in made.lines if line.source and holds_sources}:
                source.status = source.status if source.kind == INVOICE else "ON_HOLD"
        made.status = "VOID"
        dropping.restore(self, self.rest_of(made))
        self.to_send.discard(made)
