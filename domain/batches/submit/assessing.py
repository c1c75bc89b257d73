"""Deciding which of a call's confirmations are accepted, ignored or rejected. A preview asks the same."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from db.batches import confirmations
from db.batches.confirmations import Dated, InUse, Key, Named
from db.core.session import Session
from db.documents import lineage, sources
from db.model.codes import WINDING_DOWN, Reason
from db.model.confirmations import ConfirmationRow, Rest, as_stored, by_line
from db.model.documents import ZERO
from db.model.kinds import DELIVERY_NOTE
from db.model.sources import ConfirmableLine, SourceHead
from domain.basics import checks, limits
from domain.basics.checks import quoted
from domain.basics.errors import NO_ACCESS, Fault, Path, Refusal, invalid, refusal
from domain.basics.wording import criteria_message, listed
from domain.batches.confirming import inputs
from domain.batches.confirming.inputs import CONFIRMATIONS, Confirmation
from domain.batches.obstacles import dated_before
from domain.batches.submit import picking, preview_token
from domain.batches.submit.confirmed_quantities import Confirmable
from domain.batches.submit.selection import Picked
from domain.batches.submit.submission import Submission
from domain.conversions.actions import registry
from domain.documents import closing, parts
from domain.documents.dropping import rests, rules
from domain.documents.dropping.ledger import lock_with_sources
from domain.foundation.activity.wording import kind_name


class Accepted(NamedTuple):
    path: Path
    head: SourceHead
    row: ConfirmationRow
    lines: list[tuple[ConfirmableLine, Decimal]]  # in their source's order


class Round(NamedTuple):
    """One batch. Since that has a line only once, a source's next confirmation is in the next round."""

    company: str
    branch: str
    number: int


@dataclass(slots=True)
class Assessment:
    rounds: dict[Round, list[Accepted]] = field(default_factory=dict)  # in order, each oldest source first
    of_nothing: list[Accepted] = field(default_factory=list)
    ignored: list[Fault] = field(default_factory=list)
    rejected: list[Fault] = field(default_factory=list)

    @property
    def accepted(self) -> list[Accepted]:
        return [*(each for own in self.rounds.values() for each in own), *self.of_nothing]

    @property
    def rests_of_nothing(self) -> list[Rest]:
        """No batch drops these."""
        return [rest for each in self.of_nothing if (rest := each.row.to_drop)]


class _Located(NamedTuple):
    position: int
    given: Confirmation
    head: SourceHead


async def assess(
    session: Session, submission: Submission, given: Sequence[Confirmation], *path: str, lock: bool
) -> Assessment:
    rejections = _Rejections((*path, CONFIRMATIONS))
    located = await _locate(session, submission, given, rejections, lock=lock)
    line_count = sum(each.head.line_count for each in located)
    what = "lines in the sources that one call confirms"
    limits.at_most(limits.LINES_OF_CONFIRMED_SOURCES, line_count, what, *rejections.path)

    conversion, heads = submission.conversion, {each.head.id: each.head for each in located}
    keys = [Key(each.head.id, each.given.reference.casefold()) for each in located]
    snapshot = submission.previewed and submission.previewed.snapshot
    judge = _Judge(
        submission,
        await _load_lines(session, submission, heads),
        await session.all(confirmations.in_use(conversion.definition.key, list(set(keys)))),
        await _load_orders(session, submission, located),
        await preview_token.changed_since(
            session, snapshot, conversion.field, [Picked(head) for head in heads.values()], []
        ),
    )
    for each in located:
        with rejections.of(each.position, each.head.id):
            judge.decide(each.given, each.head, (*rejections.path, each.position))
    result = judge.assessment
    await _reject_undroppable(session, submission, result, rejections, lock=lock)
    result.rejected = [fault for _, fault in sorted(rejections.faults.items())]
    oldest_first = attrgetter("head.date", "head.id")
    result.rounds = {key: sorted(own, key=oldest_first) for key, own in sorted(result.rounds.items())}
    return result


class _Rejections:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.faults: dict[int, Fault] = {}

    @contextmanager
    def of(self, position: int, source_id: int | None = None) -> Iterator[None]:
        """A refusal within this rejects only that confirmation."""
        try:
            yield
        except Refusal as refused:
            fault = refused.faults[0]
            path = (*self.path, position, *fault.path)
            self.faults[position] = replace(fault, path=path, document_id=source_id)


async def _reject_undroppable(
    session: Session, submission: Submission, result: Assessment, rejections: _Rejections, *, lock: bool
) -> None:
    """Of the confirmations of nothing. The others are checked when they are converted."""
    if not (wanted := [rest for rest in result.rests_of_nothing if rest.how.gives_back]):
        return
    tenant_id, conversion = submission.caller.tenant_id, submission.conversion
    ids = list({rest.source_id for rest in wanted})
    found = await parts.load_with_lines(
        session, tenant_id, conversion.definition.source_kind, conversion.field, ids
    )
    faults = await rests.obstacles(session, tenant_id, conversion.field, found, wanted, lock=lock)
    for each in [each for each in result.of_nothing if each.row.drop_rest and each.head.id in faults]:
        result.of_nothing.remove(each)
        rejections.faults[int(each.path[-1])] = replace(faults[each.head.id], path=(*each.path, "dropRest"))


async def _locate(
    session: Session,
    submission: Submission,
    given: Sequence[Confirmation],
    rejections: _Rejections,
    *,
    lock: bool,
) -> list[_Located]:
    sound = {}
    for position, each in enumerate(given):
        with rejections.of(position):
            sound[position] = inputs.checked(each)
    reach, definition = submission.caller.reach, submission.conversion.definition
    named = list({Named(each.number, each.company) for each in sound.values()})
    ids = await session.all(confirmations.source_ids(reach.tenant_id, definition.source_kind, named))
    if lock and any(each.drop_rest for each in sound.values()):
        await lock_with_sources(session, reach.tenant_id, ids)
    by_number: defaultdict[str, list[SourceHead]] = defaultdict(list)
    for head in (await picking.load_heads(session, reach, definition, ids, lock=lock)).values():
        by_number[head.number].append(head)

    located = []
    for position, each in sound.items():
        found = [head for head in by_number[each.number] if each.company in (None, head.company)]
        if len(found) == 1:
            located.append(_Located(position, each, found[0]))
            continue
        with rejections.of(position):
            name = f"{kind_name(definition.source_kind)} {quoted(each.number)}"
            if not found:
                raise refusal(Reason.NOT_FOUND, f"The {name} {NO_ACCESS}", "number")
            companies = listed(sorted(head.company for head in found))
            raise invalid(f"{companies} each have the {name}. Name the company.", "company")
    return located


async def _load_lines(
    session: Session, submission: Submission, heads: dict[int, SourceHead]
) -> dict[int, Confirmable]:
    conversion = submission.conversion
    lines = await session.all(sources.lines(ConfirmableLine, conversion.field, list(heads)))
    if conversion.rival_fields:  # what has reached the target kind by another route is not available
        by_id = {line.id: line for line in lines}
        for room in await session.all(
            lineage.room(list(by_id), conversion.target_kind, conversion.rival_fields)
        ):
            line = by_id[room.line_id]
            line.pending = min(line.pending, room.quantity)
            line.available = max(line.pending - line.held, ZERO)
    by_source: defaultdict[int, list[ConfirmableLine]] = defaultdict(list)
    for line in sorted(lines, key=attrgetter("number")):
        by_source[line.document_id].append(line)
    action = registry.find(conversion.definition.action_name)
    moves_discounts = action is not None and action.moves_discounts
    return {
        i: Confirmable(head.number, by_source[i], moves_discounts=moves_discounts)
        for i, head in heads.items()
    }


async def _load_orders(session: Session, submission: Submission, located: Sequence[_Located]) -> list[Dated]:
    """A delivery note may be written after its goods were signed for, so its order's date counts."""
    if submission.conversion.definition.source_kind != DELIVERY_NOTE:
        return []
    ids = list({each.head.id for each in located if each.given.date})
    return await session.all(confirmations.latest_orders(ids)) if ids else []


class _Judge:
    """Takes confirmations in the sender's order. Each finds what the accepted ones before it have left."""

    def __init__(
        self,
        submission: Submission,
        confirmable: dict[int, Confirmable],
        in_use: Sequence[InUse],
        orders: Sequence[Dated],
        changed: dict[int, Fault],
    ) -> None:
        self.assessment = Assessment()
        self._submission, self._confirmable, self._changed = submission, confirmable, changed
        self._in_use = {(each.source_id, each.folded_reference): each for each in in_use}
        self._orders = {each.source_id: each for each in orders}
        self._rounds: Counter[int] = Counter()  # by source
        self._target_date, self._latest_source = (
            cache(submission.document_date),
            cache(submission.latest_source),
        )

    def decide(self, given: Confirmation, head: SourceHead, path: Path) -> None:
        """Raises a refusal to reject it."""
        source, key = self._confirmable[head.id], Key(head.id, given.reference.casefold())
        if earlier := self._in_use.get(key):
            message = _as_repeat(given, source, earlier)
            self.assessment.ignored.append(Fault(Reason.ALREADY_CONVERTED, message, path, head.id))
            return
        if fault := self._obstacle(given, head):
            raise Refusal(fault)
        taken = source.quantities(given.lines)
        rest = source.rest_after(taken)
        if taken and rest and self._submission.conversion.definition.whole_document and not given.drop_rest:
            message = (
                f"This conversion takes only whole records. Confirm all of {head.number}, or drop the rest."
            )
            raise refusal(Reason.INVALID_QUANTITY, message, "lines")

        source.take(taken)
        stored = key.folded_reference, as_stored(taken), as_stored(rest)
        self._in_use[key] = InUse(head.id, *stored)
        row = ConfirmationRow(
            head.id, given.reference, *stored, given.date, given.attributes, given.drop_rest
        )
        accepted = Accepted(
            path, head, row, [(line, taken[i]) for i, line in source.lines.items() if i in taken]
        )
        if taken:
            self._rounds[head.id] += 1
            own_round = Round(head.company, head.branch, self._rounds[head.id])
            self.assessment.rounds.setdefault(own_round, []).append(accepted)
        else:
            self.assessment.of_nothing.append(accepted)

    def _obstacle(self, given: Confirmation, head: SourceHead) -> Fault | None:
        if not head.meets_criteria:
            return Fault(Reason.CRITERIA_NOT_MET, criteria_message(head.number, head.status))
        kind, is_made = self._submission.conversion.definition.source_kind, head.batch_id is not None
        if given.drop_rest and (fault := rules.obstacle(head.number, kind, given.drop_rest, is_made=is_made)):
            return replace(fault, path=("dropRest",))
        if self._rounds[head.id] == limits.CONFIRMATIONS_OF_SOURCE:
            message = (
                f"The limit is {limits.CONFIRMATIONS_OF_SOURCE} confirmations of {head.number} in one call. "
                "Send this one again in another."
            )
            return Fault(Reason.LIMIT_EXCEEDED, message)
        date = self._target_date(head.company)
        if given.date and (given.date - date).days > limits.DAYS_DATED_AHEAD:
            message = (
                f"{given.date} is more than {limits.DAYS_DATED_AHEAD} days after the document date, {date}."
            )
            return Fault(Reason.INVALID_INPUT, message, ("date",))
        origin = self._orders.get(head.id, head)
        if given.date and given.date < origin.date:
            message = f"The confirmation is dated {given.date}, before {origin.number} of {origin.date}."
            return Fault(Reason.DATED_BEFORE_SOURCE, message, ("date",))
        closed_through = checks.as_date(self._submission.clock.closed_days.get(head.company))
        return (
            closing.closed_period(head.company, closed_through, date)
            or dated_before(head.number, head.date, self._latest_source(head.company))
            or self._changed.get(head.id)
        )


def _as_repeat(given: Confirmation, source: Confirmable, earlier: InUse) -> str:
    """Why it is ignored. Raises a refusal if it is no repeat."""
    name = f"The reference {quoted(given.reference)} of {given.number}"
    if earlier.target_number:
        fate, remedy = f"is on {earlier.target_number}", f", or void {earlier.target_number}"
    elif earlier.batch_task in WINDING_DOWN:  # it will most likely be free, but a chunk may be in hand
        message = f"{name} is in batch {earlier.batch_number}, which is being stopped. Send it again shortly."
        raise refusal(Reason.BATCH_BUSY, message, "reference")
    elif earlier.batch_number:
        fate, remedy = f"waits in batch {earlier.batch_number}", ", or cancel that batch"
    else:
        fate, remedy = "comes twice here" if earlier.quantities else "has confirmed nothing", ""
    if not source.repeats(given.lines, by_line(earlier.quantities), took_all=not earlier.rest):
        message = f"{name} {fate}, and the quantities differ. Use a new reference{remedy}."
        raise refusal(Reason.REFERENCE_REUSED, message, "reference")
    return f"{name} {fate}, so this repeat is ignored."
