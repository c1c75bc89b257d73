"""What an import did, or would have done."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from domain.imports.errors import Note, Problem
from domain.limits import LISTED_FAULTS


@dataclass(slots=True)
class Report:
    """The counts are of documents, or of stock levels."""

    total: int
    ignored_columns: Sequence[str]
    notes: list[Note]
    created: int = 0
    changed: int = 0
    unchanged: int = 0
    skipped: int = 0
    problem_count: int = 0
    ignored_count: int = 0
    ignored: list[Problem] = field(default_factory=list)  # sound entries that were not followed in full
    _first_problems: list[Problem] = field(default_factory=list)
    _further_problems: list[Problem] = field(default_factory=list)

    def skip(self, problems: Sequence[Problem]) -> None:
        """Notes one entry that has problems."""
        self.skipped += 1
        self.problem_count += len(problems)
        if self.skipped <= LISTED_FAULTS:
            self._first_problems.append(problems[0])
        self._further_problems += problems[1 : 1 + LISTED_FAULTS - len(self._further_problems)]

    def ignore(self, notices: Sequence[Problem]) -> None:
        self.ignored_count += len(notices)
        self.ignored += notices[: LISTED_FAULTS - len(self.ignored)]

    @property
    def problems(self) -> list[Problem]:
        """By row. Past the limit, naming each faulty entry goes before telling all about one."""
        return sorted((self._first_problems + self._further_problems)[:LISTED_FAULTS], key=attrgetter("row"))


class FileHasProblems(Exception):
    """Nothing was written."""

    def __init__(self, report: Report) -> None:
        super().__init__(
            f"Nothing was imported, because {report.skipped:,} of {report.total:,} could not be saved. "
            "Correct the file, or leave those out with --skip-invalid"
        )
        report.created = report.changed = report.unchanged = 0
        self.report = report
