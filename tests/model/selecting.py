"""What a selection takes in the model. Inline and background staging follow the same rule."""

from tests.model.batches import Claim


def new_claims(books, part, joined):
    """The claims that `part` adds to those that have `joined` already."""
    claims, taken = [], {claim.line for claim in joined}
    for record in part.touched:
        fresh = [line for line in record.lines if line not in taken]
        has_nothing = fresh == record.lines and not any(map(books.available, fresh))
        for line in fresh:
            available = books.available(line)
            quantity = min(part.picks.get(line) or available, available)
            if line in part.picks or (record in part.records and (quantity or has_nothing)):
                status = "PENDING" if quantity else "SKIPPED"
                claims.append(
                    Claim(record, line, status, quantity, quantity, line_number=line.number, item=line.item)
                )
    return claims


def lower(part, joined):
    """A line joins once, for the smallest quantity that any part picks."""
    for claim in joined:
        if asked := part.picks.get(claim.line):
            claim.reserved = claim.first_asked = min(asked, claim.reserved)


def stage(books, batch):
    for part in sorted(batch.unstaged, key=lambda part: part.number):
        here = [record for record in books.documents if record.branch == batch.branch]
        found = part.within(here)
        found.picks = {line: asked for line, asked in found.picks.items() if books.exists(line)}
        lower(found, batch.claims)
        batch.claims += new_claims(books, found, batch.claims)
        batch.claims += _lost(part, here, batch.claims)
    batch.unstaged = []
    hand_over(books, batch)


def _lost(part, here, joined):
    """Every pick gets a result, even if what it picked is gone."""
    taken, with_picks = {claim.line for claim in joined}, {line.document for line in part.picks}
    lines = [Claim(line.document, line, "FAILED") for line in part.picks if line not in taken]
    return lines + [Claim(r, None, "FAILED") for r in part.records if r not in here and r not in with_picks]


def hand_over(books, batch):
    if not batch.unstaged:
        books.put_in_order(batch)
        batch.state = "OPEN"
