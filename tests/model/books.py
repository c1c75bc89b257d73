"""A small model of quantities, stock and money. It shares no code with the product, and stores no total."""

from collections import Counter

from tests.model.documents import CREDIT


class Books:
    def __init__(self):
        self.documents, self.batches = [], []  # each in the order of making
        self.stock = Counter()  # by (branch, item)
        self.addresses = {}  # of the accounts that are stored
        self.to_send, self.sent = set(), set()

    def of_kind(self, kind):
        return [document for document in self.documents if document.kind == kind]

    def parts(self, line):
        standing = (document for document in self.documents if document.status != "VOID")
        return [each for document in standing for each in document.lines if each.source is line]

    def targets(self, source):
        return list(dict.fromkeys(part.document for line in source.lines for part in self.parts(line)))

    def rebilled(self, line):
        """The lines of credit notes that have made some of it pending again."""
        return [c for part in self.parts(line) for c in self.parts(part) if c.document.made_by.rebills]

    def converted(self, line):
        return sum(each.quantity for each in self.parts(line)) - sum(c.quantity for c in self.rebilled(line))

    def pending(self, line):
        return line.quantity - self.converted(line) - line.elsewhere

    def held(self, line):
        return sum(c.reserved for batch in self.batches for c in batch.having("PENDING") if c.line is line)

    def available(self, line):
        return max(self.pending(line) - self.held(line), 0)

    def is_converted(self, lines):
        return any(self.converted(line) or line.elsewhere for line in lines)

    def is_committed(self, lines):
        return self.is_converted(lines) or any(map(self.held, lines))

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
        for claim in batch.having("FAILED"):
            line = claim.line
            is_unchanged = self.exists(line) and (line.item, claim.record.branch) == (
                claim.item,
                batch.branch,
            )
            if is_unchanged and self.available(line):
                claim.reserved, claim.status = min(claim.first_asked, self.available(line)), "PENDING"
        batch.state, batch.regroups = "OPEN", batch.submission.consolidates
        batch.finish_if_done()

    def why_not_void(self, made):
        """The code of the refusal, or None."""
        if made.status == "VOID":
            return None
        if made in self.sent or self.is_committed(made.lines):
            return "DOCUMENT_LOCKED"
        if any(self.stock[place] < added for place, added in made.stock_moves.items()):
            return "NO_STOCK"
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
        is_billed_again = any(part.document in later for part in self.parts(line))
        is_there = line.item == credited.item and self.pending(line) >= credited.quantity
        return is_same and is_there and not is_billed_again

    def void(self, made, *, holds_sources):
        if made.status != "VOID":
            self.stock.subtract(made.stock_moves)
            for line in made.lines if holds_sources and made.kind != CREDIT else ():
                line.source.document.status = "ON_HOLD"
        made.status = "VOID"
        self.to_send.discard(made)
