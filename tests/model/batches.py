"""The model's submissions, batches and batch lines."""

from dataclasses import dataclass, field
from fractions import Fraction

from tests.model.documents import Conversion, Document, Line, Way


@dataclass(eq=False)
class Claim:
    """A batch line. One without a `line` stands for a record that was gone before it was staged."""

    record: Document
    line: Line | None
    status: str
    reserved: Fraction = Fraction(0)
    first_asked: Fraction = Fraction(0)
    converted: Fraction = Fraction(0)
    line_number: int = 0
    item: str | None = None

    @property
    def name(self):
        return self.record.number, self.line_number


@dataclass(eq=False)
class Part:
    """`picks` maps a line to its quantity, or to None for all that is available."""

    number: int
    records: list
    picks: dict

    def within(self, records):
        picks = {line: asked for line, asked in self.picks.items() if line.document in records}
        return Part(self.number, [record for record in self.records if record in records], picks)

    @property
    def touched(self):
        return list(dict.fromkeys([*self.records, *(line.document for line in self.picks)]))


@dataclass(eq=False)
class Submission:
    key: str
    conversion: Conversion
    consolidates: bool
    total_parts: int = 1
    parts: list = field(default_factory=list)  # those accepted so far
    batches: dict = field(default_factory=dict)  # by branch

    @property
    def is_whole(self):
        return len(self.parts) == self.total_parts


@dataclass(eq=False)
class Confirmation:
    record: Document
    reference: str
    quantities: dict  # by line, and above zero
    rest: dict
    way: Way | None  # in which the rest is dropped
    batch: "Batch | None" = None  # there is none for one of nothing
    target: Document | None = None


@dataclass(eq=False)
class Batch:
    submission: Submission
    branch: str
    claims: list = field(default_factory=list)
    unstaged: list = field(default_factory=list)  # the parts that a worker is to stage
    state: str = "DRAFT"  # or OPEN or PAUSED, or the status that it ended with
    regroups: bool = False  # a retry has asked for it, and the next turn does it
    confirmations: dict = field(default_factory=dict)  # by record
    id: str = ""

    @property
    def is_finished(self):
        return self.state not in ("DRAFT", "OPEN", "PAUSED")

    @property
    def is_due(self):
        return self.state == "OPEN" or (self.state == "DRAFT" and self.submission.is_whole)

    def having(self, status):
        return [claim for claim in self.claims if claim.status == status]

    def group_of(self, record):
        """The records of one group run together, and make one document for each currency and buyer."""
        return (self.submission.consolidates and record.account) or record

    def cancel(self):
        for claim in self.having("PENDING"):
            claim.status = "CANCELLED"
        if self.state == "DRAFT":
            self.state, self.unstaged = "CANCELLED", []
        else:
            self.finish_if_done()

    def finish_if_done(self):
        if self.having("PENDING"):
            return
        if self.having("CANCELLED"):
            self.state = "CANCELLED"
        elif self.having("FAILED"):
            self.state = "COMPLETED_WITH_ERRORS" if self.having("SUCCEEDED") else "FAILED"
        else:
            self.state = "COMPLETED"
