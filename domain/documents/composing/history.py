"""Picking out of stored targets and credit notes what they carry of one source."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace

from db.model.documents import Adjustment, Document, Line
from db.model.drops import SentBack
from db.model.sources import Source
from domain.documents import pricing
from domain.documents.composing import dropped


class StandingTargets:
    """Standing documents, with those of their lines that come from the lines in question."""

    def __init__(self, documents: Mapping[int, Document], lines: Iterable[Line]) -> None:
        self.documents = documents
        self.lines = [line for line in lines if line.document_id in documents]
        self._by_source: defaultdict[int | None, list[Line]] = defaultdict(list)
        for line in self.lines:
            self._by_source[line.source_line_id].append(line)

    def from_lines(self, source_ids: Iterable[int]) -> list[tuple[Document, list[Line]]]:
        by_document: defaultdict[int, list[Line]] = defaultdict(list)
        for line in (line for source_id in source_ids for line in self._by_source[source_id]):
            by_document[line.document_id].append(line)
        return [(self.documents[i], lines) for i, lines in by_document.items()]


def with_sent_back(
    credits: StandingTargets, targets: StandingTargets, sent: Iterable[SentBack]
) -> StandingTargets:
    """To its source, what a target has sent back is like a credit note that rebills."""
    lines_of: defaultdict[int, list[Line]] = defaultdict(list)
    for line in targets.lines:
        lines_of[line.document_id].append(line)
    parts = {
        each.document_id: dropped.as_part(
            each, targets.documents[each.document_id], lines_of[each.document_id]
        )
        for each in sent
        if each.document_id in targets.documents
    }
    lines = [line for part in parts.values() for line in part.lines]
    return StandingTargets({**credits.documents, **parts}, [*credits.lines, *lines])


def line_ids(source: Source) -> list[int]:
    """With those of the lines that were removed after a credit."""
    removed = source.corrections.removed_line_ids if source.corrections else ()
    return [*(line.id for line in source.lines), *removed]


def note_parts(source: Source, targets: StandingTargets, credits: StandingTargets) -> None:
    for target, lines in targets.from_lines(line_ids(source)):
        is_merged = target.source_number is None
        own = {n: each for n, each in enumerate(target.adjustments) if each.source_id == source.id}
        source.earlier_parts.append(_part(target, lines, own.values(), is_merged=is_merged))
        for credit, credited in credits.from_lines(line.id for line in lines):
            given_back = [
                replace(each, source_position=own[each.source_position].source_position)
                for each in credit.adjustments
                if each.source_position is not None and each.source_position in own
            ]
            source.rebilled_parts.append(_part(credit, credited, given_back, is_merged=is_merged))


def part_from(target: Document, source: Source) -> Document:
    """Of a target that has all its lines."""
    if target.source_number is not None:
        return target
    own = {line.id for line in source.lines}
    lines = [copy(line) for line in target.lines if line.source_line_id in own]
    return _part(target, lines, [x for x in target.adjustments if x.source_id == source.id], is_merged=True)


def _part(
    document: Document, lines: Sequence[Line], adjustments: Iterable[Adjustment], *, is_merged: bool
) -> Document:
    """A merged document was taxed as a whole, so its part is taxed here as if it had stood alone."""
    part = replace(document, lines=list(lines), adjustments=tuple(adjustments))
    if is_merged:
        pricing.add_up(part)
        part.company_amounts = None
    return part
