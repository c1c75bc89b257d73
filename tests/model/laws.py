"""The three laws, on the books that the API has just been seen to agree with."""

from fractions import Fraction

from tests.files.exporting import records
from tests.model import crediting, money
from tests.model.documents import INVOICE, RETURN


def check_parts_add_up(books):
    """With one part, this is also the law that a whole conversion changes no amount."""
    for source in books.documents:
        if source.kind == RETURN or source.is_edited:
            continue
        if any(books.converted(line) != line.quantity for line in source.lines):
            continue
        for line in source.lines:
            billed = sum(map(money.net, books.parts(line))) - sum(map(money.net, books.given_back(line)))
            assert billed == money.net(line)
        targets = books.targets(source)
        if crediting.has_returns(books, source):
            continue  # their money may have been voided since it was deducted
        if source.kind == INVOICE or [each.source_number for each in targets] == [source.number]:
            assert (
                sum(money.totals(each)["taxAmount"] for each in targets) == money.totals(source)["taxAmount"]
            )


def check_credits_keep_within(books):
    for invoice in books.of_kind(INVOICE):
        nets, taxes = money.figures(invoice)
        left_nets, left_taxes = crediting.left(books, invoice)
        assert sum(left_nets.values()) + sum(left_taxes.values()) >= 0
        for rate in nets:
            assert left_nets[rate] + left_taxes[rate] >= min(nets[rate] + taxes[rate], 0)


async def check_exports(api, books):
    by_number = {document.number: document for document in books.documents}
    for batch in (each for each in books.batches if each.is_finished):
        for record in await records(api, {"id": batch.id}, "documents.jsonl"):
            totals = money.totals(by_number[record.number])
            assert {name: Fraction(record[name]) for name in totals} == totals
