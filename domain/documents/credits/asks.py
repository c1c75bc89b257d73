"""What a return asks for, before its invoice has a say."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from db.model.codes import AdjustmentType
from db.model.documents import BY_OWN_TAXES, ZERO, Document, Line
from db.model.sources import Source, SourceLine
from domain.basics.checks import CODE_LENGTH
from domain.documents.composing.compose import Quantities
from domain.documents.money import fraction_of, rounded, share_out, total, worth

# Money that is for nothing in particular: paid back, or no longer owed.
REFUND, CANCELLATION = "Refund", "Cancellation"


@dataclass(slots=True, eq=False)
class Ask:
    """So much of one of its lines, or one of its charges, which stands here as a line without an id."""

    line: Line
    quantity: Decimal
    stated: Decimal
    amount: Decimal  # after the return's own allowances

    @property
    def has_rate(self) -> bool:
        return self.line.rate not in ((None, None), BY_OWN_TAXES)


def asks_of(source: Source, quantities: Quantities, credits: Sequence[Document]) -> list[Ask]:
    """Its allowances and charges go in step with its lines. `credits` are those of its invoices."""
    currency, lines = source.currency, {line.id: line for line in source.lines}
    made = [line for credit in credits if credit.is_from_named_return for line in credit.lines]
    as_money = {line.source_line_id for line in made if not line.credited_line_id}
    asks = [_of_line(lines[i], quantity, currency, i in as_money) for i, quantity in quantities.items()]
    before, after = _progress(source, {}), _progress(source, quantities)
    charges: dict[str, Ask] = {}
    for each in source.adjustments:
        if each.type is AdjustmentType.CHARGE:
            line = Line(0, each.reason[:CODE_LENGTH], Decimal(1), ZERO, each.reason)
            line.tax_percent, line.tax_category = each.rate
            ask = charges.setdefault(f"{line.item} {line.rate}", Ask(line, line.quantity, ZERO, ZERO))
            ask.stated += rounded(fraction_of(each.signed_amount, *after), currency)
            continue
        for share in each.shares:
            done, due = (rounded(fraction_of(share.amount, *step), currency) for step in (before, after))
            paid_for = [ask for ask in asks if ask.stated > 0] or asks
            own = [ask for ask in paid_for if ask.line.rate == share.rate] or paid_for
            for ask, amount in zip(
                own, share_out(due - done, [x.stated for x in own], currency), strict=True
            ):
                ask.amount += amount
    given = _charges_given(source, credits)
    for ask in charges.values():
        earlier = min(ask.stated, given[ask.line.item])
        given[ask.line.item] -= earlier
        ask.amount = ask.stated = ask.stated - earlier
    return asks + [ask for ask in charges.values() if ask.amount]


def _of_line(line: SourceLine, quantity: Decimal, currency: str, was_money: bool) -> Ask:
    """Money that went to several invoices may be voided in part, and a quantity tells that only roughly."""
    earlier = line.quantity - line.pending - line.elsewhere - line.dropped
    done = line.billed_amount if was_money else worth(line, earlier)
    amount = rounded(worth(line, earlier + quantity), currency) - rounded(done, currency)
    return Ask(line, quantity, amount, amount)


def _progress(source: Source, more: Quantities) -> tuple[Decimal, Decimal]:
    """How much of it is converted, and of how much: by value, or by quantity where its lines have none."""
    lines = [line for line in source.lines if worth(line, line.quantity) > 0]
    steps = [
        (line, line.quantity - line.pending - line.dropped + more.get(line.id, ZERO))
        for line in lines or source.lines
    ]
    if not lines:
        return total([done for _, done in steps]), total([line.quantity for line in source.lines])
    return total([worth(*step) for step in steps]), total([worth(line, line.quantity) for line in lines])


def _charges_given(source: Source, credits: Sequence[Document]) -> defaultdict[str, Decimal]:
    given: defaultdict[str, Decimal] = defaultdict(Decimal)
    for credit in credits:
        if credit.is_from_named_return and credit.source_number == source.number:
            for line in credit.lines:
                if not (line.source_line_id or line.credited_line_id):
                    given[line.item] += line.exact_amount or ZERO
    return given
