"""A small model of quantities, stock and money. It shares no code with the product, and stores no total."""

from collections import Counter
from dataclasses import replace

from tests.model import money
from tests.model.documents import PREFIXES

TODAY = "9999-12-31"  # made documents all have one date, so any date will do to put them in order


class Books:
    def __init__(self):
        self.documents, self.batches = [], []  # each in the order of making
        self.stock = Counter()  # by (branch, item)

    def of_kind(self, kind):
        return [document for document in self.documents if document.kind == kind]

    def parts(self, line):
        standing = (document for document in self.documents if document.status != "VOID")
        return [each for document in standing for each in document.lines if each.source is line]

    def converted(self, line):
        return sum(each.quantity for each in self.parts(line))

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

    def run(self, batch, claims):
        conversion, groups = batch.submission.conversion, {}
        for claim in claims:
            if self._settle(conversion, claim):
                groups.setdefault(batch.group_of(claim.record), []).append(claim)
        for own in groups.values():
            self._make(conversion, own)

    def _settle(self, conversion, claim):
        line = claim.line
        if not self.exists(line) or claim.record.status != "CONFIRMED":
            claim.status = "FAILED"
        elif not self.pending(line):
            claim.status = "SKIPPED"
        else:
            claim.converted = min(claim.reserved, self.pending(line))
            if line.stocked and conversion.takes_stock:
                claim.converted = min(claim.converted, self.stock[claim.record.branch, line.item])
                self.stock[claim.record.branch, line.item] -= claim.converted
            claim.status = "SUCCEEDED" if claim.converted else "FAILED"
        return claim.converted

    def _make(self, conversion, claims):
        kind = conversion.target_kind
        number = f"{PREFIXES[kind]}-{len(self.of_kind(kind)) + 1:06}"
        made = replace(
            claims[0].record, kind=kind, number=number, date=TODAY, lines=[], made_by=conversion, id=""
        )
        for position, claim in enumerate(claims, 1):
            own = {"document": made, "number": position, "quantity": claim.converted, "source": claim.line}
            part = replace(claim.line, **own, elsewhere=0, id="")
            part.carried = money.carried(part, self.parts(claim.line))
            made.lines.append(part)
        self.documents.append(made)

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

    def void(self, made, *, holds_sources):
        for line in () if made.status == "VOID" else made.lines:
            if line.stocked and made.made_by.takes_stock:
                self.stock[made.branch, line.item] += line.quantity
            if holds_sources:
                line.source.document.status = "ON_HOLD"
        made.status = "VOID"
