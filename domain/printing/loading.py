"""From stored documents to what a report shows."""

from collections import defaultdict
from collections.abc import Sequence

from db import document_lines
from db.document_lines import LineRow
from db.documents import DocumentRow
from db.session import Session
from domain.documents import money, terms
from domain.printing.printable import Party, Printable, PrintedLine, PrintedTax

_BOUGHT_KINDS = ("PurchaseOrder", "GoodsReceipt")  # here the account is the seller


async def printables(session: Session, rows: Sequence[DocumentRow]) -> list[Printable]:
    lines = await session.all(document_lines.of_documents([row.id for row in rows]))
    owners = await session.all(document_lines.owners([line.source_line_id or 0 for line in lines]))
    source_numbers = {owner.line_id: owner.document_number for owner in owners}
    printed: defaultdict[int, list[PrintedLine]] = defaultdict(list)
    for line in lines:
        printed[line.document_id].append(_line(line, source_numbers.get(line.source_line_id or 0)))
    return [_document(row, printed[row.id]) for row in rows]


def _line(line: LineRow, source_number: str | None) -> PrintedLine:
    shown = {name: getattr(line, name) for name in PrintedLine.__annotations__ if name != "source_number"}
    return PrintedLine(**shown, source_number=source_number)


def _document(row: DocumentRow, lines: Sequence[PrintedLine]) -> Printable:
    company = Party(row.seller_name or row.company, row.seller_address, row.seller_tax_id)
    account = Party(row.account_name, row.account_address, row.account_tax_id)
    seller, buyer = (account, company) if row.kind in _BOUGHT_KINDS else (company, account)
    return Printable(
        kind=row.kind,
        number=row.number,
        status=row.status,
        date=row.date,
        due_date=terms.due_date(row),
        payment_days=row.payment_days,
        currency=row.currency,
        branch=row.branch,
        account=row.account,
        buyer_reference=row.buyer_reference,
        seller=seller,
        buyer=buyer,
        lines=lines,
        taxes=[PrintedTax(*rate) for rate in money.tax_by_rate(row.taxes)],
        net=row.net,
        tax=row.tax,
        total=terms.total(row),
    )
