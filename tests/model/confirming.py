"""What becomes of a confirmation in the model."""

from tests.model import dropping, money
from tests.model.batches import Batch, Claim, Confirmation

IGNORED = "ALREADY_CONVERTED"


def submit(books, submission, record, reference, asked, way):
    """Returns None if it is accepted, and otherwise a code. `asked` is None for all that is available."""
    goods = [line for line in record.lines if not money.is_negative(line)]
    key = record, submission.conversion.key, reference
    earlier = books.confirmations.get(key)
    is_repeat = earlier and _is_in_use(books, earlier)
    if not is_repeat and record.status != "CONFIRMED":
        return "CRITERIA_NOT_MET"
    if not is_repeat and way and way.undoes_stock and not record.made_by:
        return "INVALID_INPUT"
    if asked and not {line.number for line in record.lines} >= asked.keys():
        return "NOT_FOUND"
    wanted = {line: books.available(line) if asked is None else asked.get(line.number) for line in goods}
    quantities = {line: quantity for line, quantity in wanted.items() if quantity}
    if is_repeat:
        is_same = not earlier.rest if asked is None else quantities == earlier.quantities
        return IGNORED if is_same else "REFERENCE_REUSED"
    if asked is None and not quantities:
        return "HELD_BY_ANOTHER_BATCH" if any(map(books.pending, goods)) else "NOTHING_PENDING"
    if any(quantity > books.available(line) for line, quantity in quantities.items()):
        return "EXCEEDS_AVAILABLE"

    rest = {line: left for line in goods if (left := books.available(line) - quantities.get(line, 0))}
    books.confirmations[key] = accepted = Confirmation(record, reference, quantities, rest, way)
    if quantities:
        _reserve(books, submission, accepted)
    return None


def _is_in_use(books, earlier):
    if earlier.batch is None or (earlier.target and earlier.target.status != "VOID"):
        return True
    waiting = earlier.batch.having("PENDING") if earlier.batch in books.batches else []
    return any(claim.record is earlier.record for claim in waiting)


def _reserve(books, submission, accepted):
    """A batch takes one confirmation of a source."""
    record = accepted.record
    place = record.branch, sum(record in each.confirmations for each in submission.batches.values())
    if place not in submission.batches:
        submission.batches[place] = Batch(submission, record.branch, state="OPEN")
        books.batches.append(submission.batches[place])
    accepted.batch = batch = submission.batches[place]
    batch.confirmations[record] = accepted
    for line, quantity in accepted.quantities.items():
        batch.claims.append(
            Claim(record, line, "PENDING", quantity, quantity, line_number=line.number, item=line.item)
        )
    books.put_in_order(batch)


def fits(books, batch, record, claims):
    """A confirmed quantity is never cut."""
    held = {claim.line: claim.reserved for claim in claims if claim.record is record}
    is_whole = held == batch.confirmations[record].quantities
    return is_whole and all(books.exists(line) and books.pending(line) >= held[line] for line in held)


def complete(books, confirmation, target):
    if target:
        confirmation.target, target.reference = target, confirmation.reference
    if confirmation.way:
        dropping.drop(books, confirmation.record, confirmation.rest, confirmation.way, target)
